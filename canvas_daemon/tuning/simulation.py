"""One seeded run of a deck, day by day, under the daemon's triggers and limits."""

import math
from datetime import timedelta
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from canvas_daemon.config.schema import Config
from canvas_daemon.study.days import Day
from canvas_daemon.study.triggers import delays
from canvas_daemon.tuning.memory_model import Draws, Floats, Ints, SimulatedLearner, Traces

_NEVER = 2**40


class StudiedCard(Struct, frozen=True, array_like=True):
    stability: float
    difficulty: float
    last_review: Day
    due: Day
    first_learned: Day


class Deck(Struct, frozen=True):
    today: Day
    studied: tuple[StudiedCard, ...] = ()
    unseen: int = 0
    """Cards with no rating yet. They enter at `limits.new_per_day`."""


class Run(NamedTuple):
    """One number per day, starting today."""

    reviews: Ints
    """Cards answered, new ones included."""
    seconds: Floats
    remembered: Floats
    """The expected number of cards that could be recalled, after the day's work."""
    waiting: Ints
    """Cards that were wanted and did not fit in the limits."""


def simulate(deck: Deck, learner: SimulatedLearner, config: Config, days: int, seed: int) -> Run:
    """Each day takes the longest-waiting cards first, then new ones, until a limit is reached."""
    rng = np.random.default_rng(seed)
    cards = _Columns(deck, learner, config)
    limits = config.limits
    budget = 60 * (limits.minutes_per_day or math.inf)
    run = Run(np.zeros(days, np.int64), np.zeros(days), np.zeros(days), np.zeros(days, np.int64))
    for day in range(days):
        wanted = np.flatnonzero(cards.wanted[: cards.seen] <= day)
        new = min(limits.new_per_day, cards.unseen)
        count, seconds = 0, 0.0
        if len(wanted):
            chosen = wanted[cards.wanted[wanted].argsort(kind="stable")[: limits.cards_per_day]]
            memory = Traces(cards.stability[chosen], cards.difficulty[chosen])
            outcome = learner.review(memory, day - cards.last_review[chosen], rng)
            count, seconds = cards.settle(chosen, outcome, day, budget)
        room = min(new, limits.cards_per_day - count)
        if room > 0 and seconds < budget:
            chosen = np.arange(cards.seen, cards.seen + room)
            cards.first_learned[chosen] = day
            learned, spent = cards.settle(chosen, learner.learn(room, rng), day, budget - seconds)
            cards.seen += learned
            count, seconds = count + learned, seconds + spent
        run.reviews[day], run.seconds[day] = count, seconds
        run.waiting[day] = len(wanted) + new - count
        run.remembered[day] = cards.remembered(day)
    return run


class _Columns:
    """The deck as columns, with days counted from today. The first `seen` rows are in study."""

    def __init__(self, deck: Deck, learner: SimulatedLearner, config: Config) -> None:
        self._model, self._config = learner.model, config
        offsets = (max(1, round(delay / timedelta(days=1))) for _, delay in delays(config.triggers))
        self._milestones = np.array([*sorted(offsets), _NEVER], np.int64)
        self.seen = len(deck.studied)
        memory = np.zeros((2, self.seen + deck.unseen))
        days = np.zeros((3, self.seen + deck.unseen), np.int64)
        for index, card in enumerate(deck.studied):
            memory[:, index] = card.stability, card.difficulty
            days[:, index] = min(card.last_review, deck.today), card.due, card.first_learned
        self.stability, self.difficulty = memory
        self.last_review, due, self.first_learned = days - deck.today
        self.wanted = self._next_wanted(due, self.first_learned, self.last_review)

    @property
    def unseen(self) -> int:
        return len(self.stability) - self.seen

    def remembered(self, day: int) -> float:
        elapsed = day - self.last_review[: self.seen]
        return float(self._model.recall(self.stability[: self.seen], elapsed).sum())

    def settle(self, chosen: Ints, outcome: Draws, day: int, budget: float) -> tuple[int, float]:
        """Keeps the outcomes of the cards begun within `budget` seconds: their count and time."""
        count = min(len(chosen), int(outcome.seconds.cumsum().searchsorted(budget)) + 1)
        chosen, stability = chosen[:count], outcome.memory.stability[:count]
        self.stability[chosen] = stability
        self.difficulty[chosen] = outcome.memory.difficulty[:count]
        self.last_review[chosen] = day
        fsrs = self._config.fsrs
        interval = self._model.interval(stability, fsrs.desired_retention, fsrs.maximum_interval)
        self.wanted[chosen] = self._next_wanted(day + interval, self.first_learned[chosen], day)
        return count, float(outcome.seconds[:count].sum())

    def _next_wanted(self, due: Ints, first_learned: Ints, last_review: Ints | int) -> Ints:
        """A review meets every milestone up to its day, so missed ones collapse into one."""
        next_up = self._milestones.searchsorted(last_review - first_learned, side="right")
        milestone = first_learned + self._milestones[next_up]
        return np.minimum(due, milestone) if self._config.triggers.trigger_4.enabled else milestone
