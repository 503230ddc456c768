"""What is known of this learner, in the form that the planner takes."""

from collections.abc import Sequence

from canvas_daemon.journal.journal import Journal
from canvas_daemon.personalising.files import SIMULATOR_CONFIG
from canvas_daemon.planner.values import Candidate, Learner, expected_seconds
from canvas_daemon.study.cards import Card
from canvas_daemon.study.days import Day
from canvas_daemon.study.triggers import Want
from canvas_daemon.tuning.simulator_config import SimulatorConfig


def learner_of(journal: Journal) -> Learner:
    config, fsrs = journal.meta.get(SIMULATOR_CONFIG), journal.memories.scheduling.fsrs
    return Learner(
        journal.scheduler.weights,
        config or SimulatorConfig(),
        fsrs.desired_retention,
        fsrs.maximum_interval,
    )


def as_candidate(card: Card, day: Day, due: Day) -> Candidate:
    if memory := card.memory:
        return Candidate(memory.stability, memory.difficulty, day - memory.last_day, day - due)
    return Candidate(None, None, 0, day - due)


def seconds_for(learner: Learner, wants: Sequence[Want], day: Day) -> list[float]:
    return [expected_seconds(as_candidate(want.card, day, want.due), learner) for want in wants]
