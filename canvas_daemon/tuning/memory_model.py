"""FSRS-6 over arrays of cards, and a simulated learner whose memory follows it.

Time is in whole study days, and ratings are 1 (Again) to 4 (Easy). No function changes its inputs.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from fsrs.scheduler import DEFAULT_PARAMETERS, MAX_DIFFICULTY, MIN_DIFFICULTY, STABILITY_MIN
from numpy.typing import NDArray

from canvas_daemon.tuning.simulator_config import SimulatorConfig

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]

DEFAULT_WEIGHTS: tuple[float, ...] = DEFAULT_PARAMETERS

# Plain ints: numpy compares them several times faster than members of the Rating enum.
AGAIN, HARD, GOOD, EASY = 1, 2, 3, 4


class Traces(NamedTuple):
    """The memory of each of many cards."""

    stability: Floats
    difficulty: Floats


class MemoryModel:
    """The FSRS-6 formulas under one set of 21 weights."""

    def __init__(self, weights: Sequence[float] = DEFAULT_WEIGHTS) -> None:
        w = self._w = tuple(weights)
        self.decay = -w[20]
        self.factor: float = 0.9 ** (1 / self.decay) - 1
        # Whatever depends on the rating alone is looked up by rating; index 0 is unused.
        ratings = np.arange(5)
        self._first_stability = np.maximum([0, *w[:4]], STABILITY_MIN)
        first_difficulty = w[4] - np.exp(w[5] * (ratings - 1)) + 1
        self._first_difficulty = _bounded(first_difficulty)
        self._growth = np.exp(w[8]) * np.array([0, 0, w[15], 1, w[16]])
        self._same_day_growth = np.exp(w[17] * (ratings - GOOD + w[18]))
        self._same_day_floor = (ratings > AGAIN).astype(np.float64)
        self._lapse_ceiling = float(np.exp(-w[17] * w[18]))
        # Damping and mean reversion together are linear in the old difficulty.
        step = -w[6] * (ratings - GOOD) / 9
        self._difficulty_slope = (1 - w[7]) * (1 - step)
        self._difficulty_offset = (1 - w[7]) * 10 * step + w[7] * first_difficulty[EASY]

    def recall(self, stability: Floats, elapsed: Ints | Floats | float) -> Floats:
        """The chance of recalling each card, `elapsed` days after its last review."""
        return (1 + self.factor * elapsed / stability) ** self.decay

    def interval(self, stability: Floats, retention: float, maximum: int = 36500) -> Ints:
        """Whole days until recall falls to `retention`, without fuzz."""
        days = stability * ((retention ** (1 / self.decay) - 1) / self.factor)
        whole: Floats = np.minimum(np.maximum(np.rint(days), 1), maximum)
        return whole.astype(np.int64)

    def first(self, ratings: Ints) -> Traces:
        return Traces(self._first_stability[ratings], self._first_difficulty[ratings])

    def next(self, memory: Traces, elapsed: Ints, ratings: Ints) -> Traces:
        """Memory after a review. One with no day elapsed is a same-day step."""
        w = self._w
        stability, difficulty = memory
        forgotten = 1 - self.recall(stability, elapsed)
        growth = self._growth[ratings] * (11 - difficulty) * stability ** -w[9]
        passed = stability * (1 + growth * np.expm1(forgotten * w[10]))
        lapsed = w[11] * difficulty ** -w[12] * ((stability + 1) ** w[13] - 1)
        lapsed = np.minimum(lapsed * np.exp(forgotten * w[14]), stability * self._lapse_ceiling)
        after = np.maximum(np.where(ratings == AGAIN, lapsed, passed), STABILITY_MIN)
        if (same_day := elapsed < 1).any():
            after = np.where(same_day, self.step(memory, ratings).stability, after)
        return Traces(after, self._next_difficulty(difficulty, ratings))

    def step(self, memory: Traces, ratings: Ints) -> Traces:
        """Memory after one more review on the same day."""
        growth = self._same_day_growth[ratings] * memory.stability ** -self._w[19]
        stability = memory.stability * np.maximum(growth, self._same_day_floor[ratings])
        difficulty = self._next_difficulty(memory.difficulty, ratings)
        return Traces(np.maximum(stability, STABILITY_MIN), difficulty)

    def _next_difficulty(self, difficulty: Floats, ratings: Ints) -> Floats:
        slope, offset = self._difficulty_slope[ratings], self._difficulty_offset[ratings]
        return _bounded(difficulty * slope + offset)


def _bounded(difficulty: Floats) -> Floats:
    return np.minimum(np.maximum(difficulty, MIN_DIFFICULTY), MAX_DIFFICULTY)


class Draws(NamedTuple):
    """What came of answering each card."""

    memory: Traces
    ratings: Ints
    seconds: Floats


class SimulatedLearner:
    """Draws ratings and their costs from a simulator config. A card is answered once a day."""

    def __init__(self, model: MemoryModel, config: SimulatorConfig) -> None:
        self.model = model
        self._first_bounds = _bounds(config.first_rating_prob)
        self._pass_bounds = _bounds(config.review_rating_prob)
        costs = np.pad(config.state_rating_costs, ((0, 0), (1, 0)))  # Indexed by rating.
        self._learning_costs, self._review_costs, _ = costs

    def learn(self, count: int, rng: np.random.Generator) -> Draws:
        """Meets `count` new cards."""
        ratings = AGAIN + self._first_bounds.searchsorted(rng.random(count), side="right")
        return Draws(self.model.first(ratings), ratings, self._learning_costs[ratings])

    def review(self, memory: Traces, elapsed: Ints, rng: np.random.Generator) -> Draws:
        """Reviews each card, `elapsed` days after its last review."""
        luck, ease = rng.random((2, len(elapsed)))
        recalled = luck < self.model.recall(memory.stability, elapsed)
        passes = HARD + self._pass_bounds.searchsorted(ease, side="right")
        ratings = np.where(recalled, passes, AGAIN)
        after = self.model.next(memory, elapsed, ratings)
        return Draws(after, ratings, self._review_costs[ratings])


def _bounds(chances: Sequence[float]) -> Floats:
    """Where each outcome's share of the range 0 to 1 ends, the last left out."""
    totals: Floats = np.cumsum(chances, dtype=np.float64)
    return totals[:-1] / totals[-1:]
