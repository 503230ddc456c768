"""Ratings to memory state, through the `fsrs` package, in study days."""

import math
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import lru_cache

import fsrs
from fsrs.scheduler import DEFAULT_PARAMETERS, FUZZ_RANGES

from canvas_daemon.config.schema import Fsrs
from canvas_daemon.study.cards import Memory
from canvas_daemon.study.days import Calendar, Day, Instant
from canvas_daemon.study.ids import digest
from canvas_daemon.study.ratings import Rating

_SHORTEST_FUZZED = 3
_FSRS_RATINGS = {rating: fsrs.Rating(rating) for rating in Rating}


class Scheduler:
    def __init__(
        self, settings: Fsrs, calendar: Calendar, weights: Sequence[float] | None = None
    ) -> None:
        self.weights = tuple(weights or DEFAULT_PARAMETERS)
        self._settings = settings
        self._calendar = calendar
        self._fsrs = fsrs.Scheduler(
            parameters=self.weights,
            desired_retention=settings.desired_retention,
            maximum_interval=settings.maximum_interval,
            learning_steps=(),
            relearning_steps=(),
            enable_fuzzing=False,  # Its fuzz draws from the global generator; ours is seeded.
        )

    def replay(
        self, card: str, reviews: Iterable[tuple[Instant, Rating]], memory: Memory | None = None
    ) -> Memory | None:
        """The state after these reviews, oldest first, starting from `memory`."""
        state = _fsrs_card(memory)
        reps, lapses, total = (
            (memory.reps, memory.lapses, memory.rating_total) if memory else (0, 0, 0)
        )
        last = (memory.last_day, memory.last_rating) if memory else None
        at = None
        for at, rating in reviews:
            day = self._calendar.day(at)
            state, _ = self._fsrs.review_card(state, _FSRS_RATINGS[rating], _noon(day))
            # Missing a card again on the day that it was missed is still the same lapse.
            lapses += rating == Rating.AGAIN and last not in (None, (day, rating))
            reps, total, last = reps + 1, total + rating, (day, rating)
        if at is None or last is None or state.stability is None or state.difficulty is None:
            return memory
        due = last[0] + self._fuzzed(state.due.toordinal() - last[0], card, reps)
        return Memory(state.stability, state.difficulty, at, *last, due, reps, lapses, total)

    def after(self, card: str, memory: Memory | None, rating: Rating, at: Instant) -> Memory:
        after = self.replay(card, [(at, rating)], memory)
        assert after
        return after

    def intervals(self, card: str, memory: Memory | None, at: Instant) -> dict[Rating, int]:
        """The days until the next review that each rating would give."""
        outcomes = {rating: self.after(card, memory, rating, at) for rating in Rating}
        return {rating: after.due - after.last_day for rating, after in outcomes.items()}

    def recall(self, memory: Memory, day: Day) -> float:
        return self._fsrs.get_card_retrievability(_fsrs_card(memory), _noon(day))

    def _fuzzed(self, interval: int, card: str, reps: int) -> int:
        if not self._settings.enable_fuzz or interval < _SHORTEST_FUZZED:
            return interval
        spread = 1 + sum(
            band["factor"] * max(min(interval, band["end"]) - band["start"], 0)
            for band in FUZZ_RANGES
        )
        longest = min(round(interval + spread), self._settings.maximum_interval)
        shortest = min(max(2, round(interval - spread)), longest)
        # The same draw serves all four ratings, so a better one never comes back sooner.
        draw = int(digest(card, reps, size=4), 16) / 2**32
        return shortest + math.floor(draw * (longest - shortest + 1))


@lru_cache(maxsize=8192)
def _noon(day: Day) -> datetime:
    """`fsrs` counts whole 24-hour periods. One fixed time per study day makes those study days."""
    return datetime.fromordinal(day).replace(hour=12, tzinfo=UTC)


def _fsrs_card(memory: Memory | None) -> fsrs.Card:
    # Without an id and a due time, `fsrs.Card` reads the clock and sleeps.
    if memory is None:
        return fsrs.Card(card_id=0, due=_noon(1))
    last = _noon(memory.last_day)
    return fsrs.Card(0, fsrs.State.Review, None, memory.stability, memory.difficulty, last, last)
