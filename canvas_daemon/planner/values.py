"""What the planner is told, what it answers, and how long it expects a card to take.

Every legend needs that time, so this module does without numpy.
"""

from collections.abc import Sequence
from statistics import fmean

from msgspec import Struct

from canvas_daemon.locales import Message
from canvas_daemon.tuning.simulator_config import SimulatorConfig

# An unsmoothed simulator config has 0 for a rating that was never given.
LEAST_SECONDS = 1.0


class Candidate(Struct, frozen=True):
    """A card that some trigger wants today. An unrated card has no stability or difficulty."""

    stability: float | None
    difficulty: float | None
    elapsed_days: int
    """Study days since its last review."""
    overdue_days: int
    """Study days since it was first wanted. Must keep growing while the card is put off."""


class Learner(Struct, frozen=True):
    weights: tuple[float, ...]
    """The 21 weights of FSRS-6."""
    simulator_config: SimulatorConfig
    desired_retention: float
    maximum_interval: int


class Plan(Struct, frozen=True):
    chosen: tuple[int, ...]
    """Indexes of candidates, in the order in which to offer them."""
    seconds: float
    """How long the chosen cards should take."""
    policy: str
    """The policy that really chose them: never `auto`."""
    warning: Message | None = None


def expected_seconds(candidate: Candidate, learner: Learner) -> float:
    """A review canvas asks for one answer per card, so Anki's same-day steps cost nothing."""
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
