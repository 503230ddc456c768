"""The file that training leaves behind. Reading it does not load numpy."""

import hashlib
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from canvas_daemon.planner.comparison import Estimate
from canvas_daemon.planner.values import Learner

WEIGHT_COUNT = 11
"""One for each of the shared features."""


class StoredPolicy(Struct, frozen=True):
    version: Literal[1]
    learner: str
    """The fingerprint of the learner that it was trained for."""
    discount: float
    weights: Annotated[
        tuple[Annotated[float, Meta(ge=-1e6, le=1e6)], ...],
        Meta(min_length=WEIGHT_COUNT, max_length=WEIGHT_COUNT),
    ]
    held_out_seeds: int
    percent_more_than_greedy: Estimate

    @property
    def winner(self) -> str:
        """What `auto` stands for. A tie goes to the simpler policy."""
        return "q_learning" if self.percent_more_than_greedy.low > 0 else "greedy"

    def encode(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"


def read_policy(trained: bytes | None) -> StoredPolicy | None:
    """None if the file is missing, damaged or of another version."""
    try:
        return msgspec.json.decode(trained or b"", type=StoredPolicy)
    except (ValueError, RecursionError):
        return None


def fingerprint(learner: Learner) -> str:
    return hashlib.sha256(msgspec.json.encode(learner)).hexdigest()[:16]
