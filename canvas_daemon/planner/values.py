"""What the planner is told, and what it answers. Importing this module does not load numpy."""

from msgspec import Struct

from canvas_daemon.locales import Message
from canvas_daemon.tuning.simulator_config import SimulatorConfig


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
