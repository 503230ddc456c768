"""What FSRS expects of reviewing a card today: the chance of recall, the time and the gain."""

from typing import NamedTuple

import numpy as np

from canvas_daemon.planner.cost import review_seconds
from canvas_daemon.planner.learners import RATINGS, FsrsLearner, LearnerModel
from canvas_daemon.planner.values import Learner
from canvas_daemon.tuning.memory_model import Floats, Ints, Memory, MemoryModel

HORIZON_DAYS = 365
"""Gains are counted over a year. Over a day, hopeless cards look best: each leaps to 100%."""


class Cards(NamedTuple):
    """Rated cards as a policy sees them."""

    stability: Floats
    difficulty: Floats
    elapsed: Ints
    overdue: Ints
    slot: Ints
    """Each card's position in its deck."""


def recall_days_gained(
    model: LearnerModel, before: Floats, elapsed: Ints, after: Floats, days: int
) -> Floats:
    """What a review that turns one strength into another adds over the next `days`."""
    unreviewed = model.recall_days(before, elapsed + days) - model.recall_days(before, elapsed)
    return model.recall_days(after, days) - unreviewed


class Predictor:
    def __init__(self, learner: Learner) -> None:
        self.learner = learner
        self.memory_model = MemoryModel(learner.weights)
        self.rating_seconds: Floats = np.array(review_seconds(learner))
        self._fsrs = FsrsLearner(learner)

    def recall(self, cards: Cards) -> Floats:
        return self._fsrs.recall(cards.stability, cards.elapsed)

    def seconds(self, cards: Cards) -> Floats:
        return self.rating_seconds @ self._fsrs.chances(cards.stability, cards.elapsed)

    def gain(self, cards: Cards) -> Floats:
        """How much a review should raise each card's mean recall over the coming year."""
        stability, elapsed = cards.stability, cards.elapsed
        after = self.memory_model.next(Memory(stability, cards.difficulty), elapsed, RATINGS)
        gains = recall_days_gained(self._fsrs, stability, elapsed, after.stability, HORIZON_DAYS)
        expected: Floats = (self._fsrs.chances(stability, elapsed) * gains).sum(axis=0)
        return expected / HORIZON_DAYS

    def interval(self, stability: Floats) -> Ints:
        learner = self.learner
        return self.memory_model.interval(
            stability, learner.desired_retention, learner.maximum_interval
        )
