"""What FSRS expects of reviewing a card today, and the policies that need no more than that."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from canvas_daemon.planner.learners import RATINGS, FsrsLearner, LearnerModel
from canvas_daemon.planner.values import Learner, review_seconds
from canvas_daemon.tuning.memory_model import Floats, Ints, Traces

HORIZON_DAYS = 365
"""Gains are counted over a year. Over a day, hopeless cards look best: each leaps to 100%."""


class RatedCards(NamedTuple):
    """Rated cards as a policy sees them."""

    stability: Floats
    difficulty: Floats
    elapsed: Ints
    overdue: Ints
    slot: Ints
    """Each card's position in its deck."""


Policy: TypeAlias = Callable[[RatedCards], Floats]
"""Gives each card a priority. The highest is reviewed first."""


def recall_days_gained(
    model: LearnerModel, before: Floats, elapsed: Ints, after: Floats, days: int
) -> Floats:
    """What a review that turns one strength into another adds over the next `days`."""
    unreviewed = model.recall_days(before, elapsed + days) - model.recall_days(before, elapsed)
    return model.recall_days(after, days) - unreviewed


class Predictor:
    def __init__(self, learner: Learner) -> None:
        self.learner = learner
        self.fsrs = FsrsLearner(learner)
        self.rating_seconds: Floats = np.array(review_seconds(learner))

    def recall(self, cards: RatedCards) -> Floats:
        return self.fsrs.recall(cards.stability, cards.elapsed)

    def seconds(self, cards: RatedCards) -> Floats:
        return self.rating_seconds @ self.fsrs.chances(cards.stability, cards.elapsed)

    def gain(self, cards: RatedCards) -> Floats:
        """How much a review should raise each card's mean recall over the coming year."""
        stability, elapsed = cards.stability, cards.elapsed
        after = self.fsrs.next(Traces(stability, cards.difficulty), elapsed, RATINGS)
        gains = recall_days_gained(self.fsrs, stability, elapsed, after.stability, HORIZON_DAYS)
        expected: Floats = (self.fsrs.chances(stability, elapsed) * gains).sum(axis=0)
        return expected / HORIZON_DAYS

    def interval(self, stability: Floats) -> Ints:
        learner = self.learner
        return self.fsrs.interval(stability, learner.desired_retention, learner.maximum_interval)


def fixed_policies(predictor: Predictor, seed: int) -> dict[str, Policy]:
    rng = np.random.default_rng(seed)
    return {
        "random": lambda cards: rng.random(len(cards.slot)),
        "due": lambda cards: cards.overdue.astype(np.float64),
        "lowest_recall": lambda cards: -predictor.recall(cards),
        "highest_recall": predictor.recall,
        "greedy": lambda cards: predictor.gain(cards) / predictor.seconds(cards),
    }
