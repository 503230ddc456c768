"""FSRS-6 over arrays of cards, and a simulated learner whose memory follows it.

Time is in whole study days, and ratings are 1 (Again) to 4 (Easy). No function changes its inputs.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from fsrs.scheduler import DEFAULT_PARAMETERS, MAX_DIFFICULTY, MIN_DIFFICULTY, STABILITY_MIN
from numpy.typing import NDArray

from canvas_daemon.tuning.simulator_config import SimulatorConfig, Table

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]

DEFAULT_WEIGHTS: tuple[float, ...] = DEFAULT_PARAMETERS

# Plain ints: numpy compares them several times faster than members of the Rating enum.
AGAIN, HARD, GOOD, EASY = 1, 2, 3, 4

# Even a card that keeps failing is put away for the day, as in fsrs-rs.
_MOST_STEPS = 5
_STEP_RATINGS = np.tile([AGAIN, HARD, GOOD, EASY], 3)


class Memory(NamedTuple):
    stability: Floats
    difficulty: Floats


class MemoryModel:
    """The FSRS-6 formulas under one set of 21 weights."""

    def __init__(self, weights: Sequence[float] = DEFAULT_WEIGHTS) -> None:
        w = self._w = tuple(weights)
        self._decay = -w[20]
        self._factor: float = 0.9 ** (1 / self._decay) - 1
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
        return (1 + self._factor * elapsed / stability) ** self._decay

    def interval(self, stability: Floats, retention: float, maximum: int = 36500) -> Ints:
        """Whole days until recall falls to `retention`, without fuzz."""
        days = stability * ((retention ** (1 / self._decay) - 1) / self._factor)
        whole: Floats = np.minimum(np.maximum(np.rint(days), 1), maximum)
        return whole.astype(np.int64)

    def first(self, ratings: Ints) -> Memory:
        return Memory(self._first_stability[ratings], self._first_difficulty[ratings])

    def next(self, memory: Memory, elapsed: Ints, ratings: Ints) -> Memory:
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
        return Memory(after, self._next_difficulty(difficulty, ratings))

    def step(self, memory: Memory, ratings: Ints) -> Memory:
        """Memory after one more review on the same day."""
        growth = self._same_day_growth[ratings] * memory.stability ** -self._w[19]
        stability = memory.stability * np.maximum(growth, self._same_day_floor[ratings])
        difficulty = self._next_difficulty(memory.difficulty, ratings)
        return Memory(np.maximum(stability, STABILITY_MIN), difficulty)

    def _next_difficulty(self, difficulty: Floats, ratings: Ints) -> Floats:
        slope, offset = self._difficulty_slope[ratings], self._difficulty_offset[ratings]
        return _bounded(difficulty * slope + offset)


def _bounded(difficulty: Floats) -> Floats:
    return np.minimum(np.maximum(difficulty, MIN_DIFFICULTY), MAX_DIFFICULTY)


class Outcome(NamedTuple):
    """What one day's work on each card came to, same-day steps included."""

    memory: Memory
    ratings: Ints
    """The first rating of the day."""
    seconds: Floats


class Learner:
    """Draws ratings and their costs from a simulator config.

    The step counts are the passes in a row that a new or a missed card needs before it is put
    away for the day. A review canvas offers a card once, hence 0; Anki's defaults are 2 and 1.
    """

    def __init__(
        self,
        model: MemoryModel,
        config: SimulatorConfig,
        learning_steps: int = 0,
        relearning_steps: int = 0,
    ) -> None:
        self.model = model
        self._learning_steps = learning_steps
        self._relearning_steps = relearning_steps
        self._first_bounds = _bounds(config.first_rating_prob)
        self._pass_bounds = _bounds(config.review_rating_prob)
        self._learning_bounds = _step_bounds(config.learning_step_transitions)
        self._relearning_bounds = _step_bounds(config.relearning_step_transitions)
        costs = np.pad(config.state_rating_costs, ((0, 0), (1, 0)))  # Indexed by rating.
        self._learning_costs, self._review_costs, self._relearning_costs = costs
        self._pass_seconds = float(
            np.average(self._review_costs[HARD:], weights=config.review_rating_prob)
        )

    def expected_seconds(self, recall: Floats) -> Floats:
        """The mean cost of reviewing cards with these chances of recall, steps left out."""
        return recall * self._pass_seconds + (1 - recall) * float(self._review_costs[AGAIN])

    def learn(self, count: int, rng: np.random.Generator) -> Outcome:
        """Meets `count` new cards."""
        ratings = AGAIN + self._first_bounds.searchsorted(rng.random(count), side="right")
        outcome = Outcome(self.model.first(ratings), ratings, self._learning_costs[ratings])
        if self._learning_steps:
            owed = np.where(ratings == EASY, 0, self._learning_steps - (ratings == GOOD))
            self._repeat(outcome, owed, self._learning_bounds, self._learning_costs, rng)
        return outcome

    def review(self, memory: Memory, elapsed: Ints, rng: np.random.Generator) -> Outcome:
        """Reviews each card, `elapsed` days after its last review."""
        luck, ease = rng.random((2, len(elapsed)))
        recalled = luck < self.model.recall(memory.stability, elapsed)
        passes = HARD + self._pass_bounds.searchsorted(ease, side="right")
        ratings = np.where(recalled, passes, AGAIN)
        after = self.model.next(memory, elapsed, ratings)
        outcome = Outcome(after, ratings, self._review_costs[ratings])
        if self._relearning_steps:
            owed = np.where(recalled, 0, self._relearning_steps)
            self._repeat(outcome, owed, self._relearning_bounds, self._relearning_costs, rng)
        return outcome

    def _repeat(
        self, outcome: Outcome, owed: Ints, bounds: Floats, costs: Floats, rng: np.random.Generator
    ) -> None:
        """Adds same-day steps to `outcome` until each card has passed `owed` times in a row."""
        stability, difficulty = outcome.memory
        cards = owed.nonzero()[0]
        ratings, left = outcome.ratings[cards], owed[cards]
        for _ in range(_MOST_STEPS):
            if not len(cards):
                return
            ratings = _STEP_RATINGS[bounds.searchsorted(ratings + rng.random(len(cards)), "right")]
            before = Memory(stability[cards], difficulty[cards])
            stability[cards], difficulty[cards] = self.model.step(before, ratings)
            outcome.seconds[cards] += costs[ratings]
            left = np.where(ratings == AGAIN, owed[cards], left - (ratings == GOOD))
            going = ((left > 0) & (ratings < EASY)).nonzero()[0]
            cards, ratings, left = cards[going], ratings[going], left[going]


def _bounds(chances: Sequence[float]) -> Floats:
    """Where each outcome's share of the range 0 to 1 ends, the last left out."""
    totals: Floats = np.cumsum(chances, dtype=np.float64)
    return totals[:-1] / totals[-1:]


def _step_bounds(transitions: Table) -> Floats:
    """The row for rating r is laid on the range r to r + 1, so that one search serves all rows."""
    rows = [rating + np.append(_bounds(row), 1) for rating, row in enumerate(transitions, AGAIN)]
    return np.concatenate(rows)[:-1]
