"""Two accounts of how a simulated learner really remembers.

The planner only ever sees FSRS's estimates, as it does in a vault. A card's `strength` is the
truth behind them: the same as its FSRS stability for one learner, and not for the other.
"""

from abc import ABC, abstractmethod

import numpy as np

from canvas_daemon.planner.values import Learner
from canvas_daemon.tuning.memory_model import Floats, Ints, Mask, MemoryModel

RATINGS: Ints = np.arange(1, 5)[:, None]
"""Again to Easy as a column, so that a row of cards broadcasts to all four outcomes."""

Days = Ints | Floats | float


class LearnerModel(ABC):
    """Unless it says otherwise, strength is FSRS's stability and no card is ever mastered."""

    name: str

    @abstractmethod
    def recall(self, strength: Floats, elapsed: Days, /) -> Floats: ...

    @abstractmethod
    def recall_days(self, strength: Floats, elapsed: Days) -> Floats:
        """The area under the forgetting curve, from the last review until `elapsed` days after."""

    @abstractmethod
    def chances(self, strength: Floats, elapsed: Ints) -> Floats:
        """The chance of each rating: a row per rating, a column per card."""

    def first_strength(self, stability: Floats) -> Floats:
        """The strength of new cards to which FSRS gave this stability."""
        return stability

    def next_strength(self, strength: Floats, ratings: Ints, stability: Floats) -> Floats:
        """The strength after a review that left FSRS with this stability."""
        return stability

    def mastered(self, strength: Floats) -> Mask:
        """The cards that the learner has stopped studying."""
        return np.zeros(strength.shape, dtype=np.bool_)


class FsrsLearner(MemoryModel, LearnerModel):
    """Remembers exactly as FSRS predicts, and rates as the simulator config says."""

    name = "fsrs"

    def __init__(self, learner: Learner) -> None:
        super().__init__(learner.weights)
        passes = np.array(learner.simulator_config.review_rating_prob)
        self._passes = (passes / passes.sum())[:, None]

    def recall_days(self, strength: Floats, elapsed: Days) -> Floats:
        scale, decay = strength / self.factor, self.decay
        return ((scale + elapsed) * self.recall(strength, elapsed) - scale) / (1 + decay)

    def chances(self, strength: Floats, elapsed: Ints) -> Floats:
        recall = self.recall(strength, elapsed)
        return np.vstack([1 - recall, self._passes * recall])


class CurveLearner(LearnerModel):
    """Forgets along recall = exp(-t / S), and grades itself by how much is left."""

    name = "curve"

    _THRESHOLDS = np.array([0.25, 0.5, 0.75])
    """The least recall that earns Hard, Medium (which FSRS calls Good) and Easy."""
    _GROWTH = np.array([np.nan, 1.2, 1.5, 2.0, 2.5])
    """What a review multiplies S by, indexed by rating."""
    _DAYS_TO_90_PERCENT = -np.log(0.9)
    """As a share of S."""
    _MASTERY_DAYS = 365

    def recall(self, strength: Floats, elapsed: Days) -> Floats:
        return np.exp(-elapsed / strength)

    def recall_days(self, strength: Floats, elapsed: Days) -> Floats:
        return strength * (1 - self.recall(strength, elapsed))

    def chances(self, strength: Floats, elapsed: Ints) -> Floats:
        grades = 1 + self._THRESHOLDS.searchsorted(self.recall(strength, elapsed), side="right")
        certain: Mask = grades == RATINGS
        return certain.astype(np.float64)

    def first_strength(self, stability: Floats) -> Floats:
        """Both curves fall to 90% on the same day; after that this one falls much faster."""
        return stability / float(self._DAYS_TO_90_PERCENT)

    def next_strength(self, strength: Floats, ratings: Ints, stability: Floats) -> Floats:
        grown: Floats = strength * self._GROWTH[ratings]
        return grown

    def mastered(self, strength: Floats) -> Mask:
        """Mastered: a year without review would leave recall at 90% or more."""
        return strength * float(self._DAYS_TO_90_PERCENT) >= self._MASTERY_DAYS
