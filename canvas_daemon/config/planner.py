"""Settings for choosing cards on a day that has no room for them all."""

from typing import Literal

from canvas_daemon.config.types import Section


class Planner(Section, frozen=True):
    policy: Literal[
        "auto", "greedy", "q_learning", "due", "lowest_recall", "highest_recall", "random"
    ] = "auto"
