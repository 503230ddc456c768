"""How long a card should take. Every legend needs this, so it does without numpy.

A review canvas asks for one answer per card. So a card costs the learner's mean time for one
answer, and the same-day steps that Anki would add after a new or a missed card cost nothing.
"""

from collections.abc import Sequence
from statistics import fmean

from canvas_daemon.planner.values import Candidate, Learner

# An unsmoothed simulator config has 0 for a rating that was never given.
LEAST_SECONDS = 1.0


def expected_seconds(candidate: Candidate, learner: Learner) -> float:
    config = learner.simulator_config
    if candidate.stability is None or candidate.difficulty is None:
        return fmean(_floored(config.state_rating_costs[0]), config.first_rating_prob)
    decay = -learner.weights[20]
    factor = 0.9 ** (1 / decay) - 1
    recall: float = (1 + factor * max(candidate.elapsed_days, 0) / candidate.stability) ** decay
    missed, *passed = review_seconds(learner)
    return recall * fmean(passed, config.review_rating_prob) + (1 - recall) * missed


def review_seconds(learner: Learner) -> list[float]:
    """What a review costs when it is rated Again, Hard, Good and Easy."""
    return _floored(learner.simulator_config.state_rating_costs[1])


def _floored(seconds: Sequence[float]) -> list[float]:
    return [max(each, LEAST_SECONDS) for each in seconds]
