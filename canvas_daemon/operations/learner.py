"""What is known of this learner, in the form that the planner takes."""

from collections.abc import Sequence

from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.planner.cost import expected_seconds
from canvas_daemon.planner.values import Candidate, Learner
from canvas_daemon.study.cards import Card
from canvas_daemon.study.days import Day
from canvas_daemon.study.triggers import Want
from canvas_daemon.tuning.simulator_config import SimulatorConfig

SIMULATOR_CONFIG = "simulator_config"
"""The journal's meta key for the learner's own config."""


def learner_of(workspace: Workspace) -> Learner:
    config = workspace.journal.meta.get(SIMULATOR_CONFIG, SimulatorConfig) or SimulatorConfig()
    fsrs = workspace.config.fsrs
    return Learner(
        workspace.scheduler.weights, config, fsrs.desired_retention, fsrs.maximum_interval
    )


def as_candidate(card: Card, day: Day, due: Day) -> Candidate:
    if memory := card.memory:
        return Candidate(memory.stability, memory.difficulty, day - memory.last_day, day - due)
    return Candidate(None, None, 0, day - due)


def seconds_for(workspace: Workspace, wants: Sequence[Want], day: Day) -> list[float]:
    learner = learner_of(workspace)
    return [expected_seconds(as_candidate(want.card, day, want.due), learner) for want in wants]
