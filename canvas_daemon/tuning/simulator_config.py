"""How one learner rates cards, and how long it takes them. The defaults are those of fsrs-rs."""

import json
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import asdict

PerRating: TypeAlias = tuple[float, float, float, float]
"""One number each for Again, Hard, Good and Easy."""

Table: TypeAlias = tuple[PerRating, PerRating, PerRating]


class SimulatorConfig(Struct, frozen=True):
    first_rating_prob: PerRating = (0.24, 0.094, 0.495, 0.171)
    """How a new card is first rated."""

    review_rating_prob: tuple[float, float, float] = (0.224, 0.631, 0.145)
    """Hard, Good and Easy, given that the card was recalled."""

    learning_step_transitions: Table = (
        (0.3686, 0.0628, 0.5108, 0.0577),
        (0.0442, 0.4553, 0.4457, 0.0549),
        (0.0519, 0.047, 0.8462, 0.055),
    )
    """A new card's next rating on the same day, after Again, Hard and Good."""

    relearning_step_transitions: Table = (
        (0.2157, 0.0643, 0.6595, 0.0604),
        (0.05, 0.4638, 0.4475, 0.0387),
        (0.1057, 0.1434, 0.7266, 0.0244),
    )
    """A missed card's next rating on the same day, after Again, Hard and Good."""

    state_rating_costs: Table = (
        (19.58, 18.79, 13.78, 10.71),
        (19.38, 17.59, 12.38, 8.94),
        (16.44, 15.25, 12.32, 8.03),
    )
    """Mean seconds per answer while learning, reviewing and relearning."""

    def as_json(self) -> str:
        """For people to read: a line for each row of numbers."""
        fields = (f'  "{name}": {json.dumps(value)}' for name, value in asdict(self).items())
        text = ",\n".join(fields).replace("[[", "[\n    [").replace("], [", "],\n    [")
        return "{\n" + text.replace("]]", "]\n  ]") + "\n}\n"
