"""The decision problem: a simulated learner comes back to a backlog with too little time.

The state is every card's memory, an action is the next card to review, and its reward is the
recall gained less the time spent. A seed fixes the deck and the luck of each card's nth review, so
two policies on one seed differ only by what they chose.
"""

from collections.abc import Iterator
from copy import deepcopy
from typing import NamedTuple, Self

import numpy as np

from canvas_daemon.planner.learners import LearnerModel
from canvas_daemon.planner.prediction import (
    HORIZON_DAYS,
    Policy,
    Predictor,
    RatedCards,
    recall_days_gained,
)
from canvas_daemon.planner.selection import Limit, fill, ranked, with_reserved_places
from canvas_daemon.tuning.memory_model import AGAIN, Floats, Ints, Traces

_NO_CARDS: Ints = np.empty(0, dtype=np.int64)
_LUCKY_DRAWS = 61
"""Per card; a card that is reviewed more often than this starts on its draws again."""


class Scenario(NamedTuple):
    """Cards are learned and reviewed on time for `days_studied`, then left for `days_away`."""

    cards: int
    limit: Limit
    sessions: range
    """The days on which the learner studies, counted from their return."""
    days: int = 365
    """How long memory is measured for."""
    days_studied: int = 100
    days_away: int = 60
    due_only: bool = True

    def with_minutes(self, minutes: float) -> Self:
        return self._replace(limit=Limit(self.cards, 60 * minutes))


BACKLOG = Scenario(cards=2000, limit=Limit(2000, 120), sessions=range(365))
SMALL_DECK = Scenario(cards=5, limit=Limit(1, None), sessions=range(0, 28, 7), due_only=False)


class Reward(NamedTuple):
    """The two parts of each review's reward. The agent prices the second in terms of the first."""

    gain: Floats
    """The rise in the card's mean recall over the coming year."""
    seconds: Floats


class Result(NamedTuple):
    remembered: float
    remembered_at_end: float
    seconds_spent: float


class Environment:
    def __init__(
        self, scenario: Scenario, predictor: Predictor, model: LearnerModel, seed: int
    ) -> None:
        self.scenario, self.predictor, self.model = scenario, predictor, model
        rng = np.random.default_rng([seed, scenario.cards])
        self._luck = rng.random((scenario.cards, _LUCKY_DRAWS))
        self._reviews = np.zeros(scenario.cards, dtype=np.int64)

        first = np.array(predictor.learner.simulator_config.first_rating_prob)
        ratings = AGAIN + rng.choice(4, scenario.cards, p=first / first.sum())
        self.stability, self.difficulty = predictor.fsrs.first(ratings)
        self.strength = model.first_strength(self.stability).copy()
        self.last = -scenario.days_away - rng.integers(1, scenario.days_studied + 1, scenario.cards)
        self._due = self.last + predictor.interval(self.stability)
        while len(slots := self._due_by(-scenario.days_away - 1)):
            self._review(slots, self._due[slots])

        self.day = 0
        self._seconds_spent = 0.0
        unreviewed = model.recall_days(self.strength, scenario.days - self.last)
        self._recall_days = float((unreviewed - model.recall_days(self.strength, -self.last)).sum())

    @property
    def remembered(self) -> float:
        """Cards remembered on an average day of the scenario, if no more are reviewed."""
        return self._recall_days / self.scenario.days

    def result(self) -> Result:
        at_end = self.model.recall(self.strength, self.scenario.days - self.last)
        return Result(self.remembered, float(at_end.sum()), self._seconds_spent)

    def copy(self) -> Self:
        return deepcopy(self, {id(self.predictor): self.predictor, id(self.model): self.model})

    def sessions(self) -> Iterator[RatedCards]:
        """Moves to each session in turn, and yields the cards on offer if there are any."""
        for day in self.scenario.sessions:
            self.day = day
            slots = self._due_by(day) if self.scenario.due_only else np.arange(len(self.last))
            if len(slots):
                elapsed, overdue = day - self.last[slots], day - self._due[slots]
                yield RatedCards(
                    self.stability[slots], self.difficulty[slots], elapsed, overdue, slots
                )

    def step(self, slots: Ints) -> Reward:
        """Reviews these cards today. No review affects another card, so they can go together."""
        before, elapsed = self.strength[slots], self.day - self.last[slots]
        seconds = self.predictor.rating_seconds[self._review(slots, self.day) - AGAIN]
        change = (self.model, before, elapsed, self.strength[slots])
        self._recall_days += float(recall_days_gained(*change, self.scenario.days - self.day).sum())
        self._seconds_spent += float(seconds.sum())
        return Reward(recall_days_gained(*change, HORIZON_DAYS) / HORIZON_DAYS, seconds)

    def play(self, policy: Policy, *, reserve_places: bool) -> Result:
        """Runs the scenario to its end."""
        for cards in self.sessions():
            preferred = ranked(policy(cards))
            order: Iterator[int] = map(int, preferred)
            if reserve_places:
                order = with_reserved_places(preferred, cards.overdue, _NO_CARDS)
            self.step(cards.slot[fill(order, self.predictor.seconds(cards), self.scenario.limit)])
        return self.result()

    def _due_by(self, day: int) -> Ints:
        return np.flatnonzero((self._due <= day) & ~self.model.mastered(self.strength))

    def _review(self, slots: Ints, day: Ints | int) -> Ints:
        elapsed, strength = day - self.last[slots], self.strength[slots]
        luck = self._luck[slots, self._reviews[slots] % _LUCKY_DRAWS]
        bounds = self.model.chances(strength, elapsed)[:-1].cumsum(axis=0)
        ratings: Ints = AGAIN + (luck >= bounds).sum(axis=0)
        before = Traces(self.stability[slots], self.difficulty[slots])
        after = self.predictor.fsrs.next(before, elapsed, ratings)
        self.stability[slots], self.difficulty[slots] = after
        self.strength[slots] = self.model.next_strength(strength, ratings, after.stability)
        self.last[slots] = day
        self._due[slots] = day + self.predictor.interval(after.stability)
        self._reviews[slots] += 1
        return ratings
