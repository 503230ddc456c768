"""Ratings to memory state, through the `fsrs` package, in study days."""

import math
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

import fsrs
from fsrs.scheduler import DEFAULT_PARAMETERS, FUZZ_RANGES

from canvas_daemon.config.schema import Fsrs
from canvas_daemon.study.cards import Memory
from canvas_daemon.study.days import Calendar, Day, Instant
from canvas_daemon.study.ids import digest
from canvas_daemon.study.ratings import Rating

_SHORTEST_FUZZED = 3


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

    def replay(self, card: str, reviews: Iterable[tuple[Instant, Rating]]) -> Memory | None:
        memory = None
        for at, rating in reviews:
            memory = self.after(card, memory, rating, at)
        return memory

    def after(self, card: str, memory: Memory | None, rating: Rating, at: Instant) -> Memory:
        day = self._calendar.day(at)
        reviewed, _ = self._fsrs.review_card(_fsrs_card(memory), fsrs.Rating(rating), _noon(day))
        assert reviewed.stability is not None
        assert reviewed.difficulty is not None
        reps = memory.reps + 1 if memory else 1
        return Memory(
            stability=reviewed.stability,
            difficulty=reviewed.difficulty,
            last_reviewed=at,
            last_day=day,
            last_rating=rating,
            due=day + self._fuzzed(reviewed.due.toordinal() - day, card, reps),
            reps=reps,
            lapses=memory.lapses + _is_lapse(memory, rating, day) if memory else 0,
            rating_total=rating + (memory.rating_total if memory else 0),
        )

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


def _noon(day: Day) -> datetime:
    """`fsrs` counts whole 24-hour periods. One fixed time per study day makes those study days."""
    return datetime.fromordinal(day).replace(hour=12, tzinfo=UTC)


def _fsrs_card(memory: Memory | None) -> fsrs.Card:
    # Without an id and a due time, `fsrs.Card` reads the clock and sleeps.
    if memory is None:
        return fsrs.Card(card_id=0, due=_noon(1))
    last = _noon(memory.last_day)
    return fsrs.Card(0, fsrs.State.Review, None, memory.stability, memory.difficulty, last, last)


def _is_lapse(before: Memory, rating: Rating, day: Day) -> bool:
    still_relearning = before.last_rating == Rating.AGAIN and before.last_day == day
    return rating == Rating.AGAIN and not still_relearning
