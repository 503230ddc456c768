"""Keeping the planner's trained policy in step with the learner."""

from collections.abc import Callable
from contextlib import suppress

from canvas_daemon.config.schema import Config
from canvas_daemon.errors import ProblemError
from canvas_daemon.journal.journal import Journal
from canvas_daemon.journal.table import Key
from canvas_daemon.locales import Message, msg
from canvas_daemon.personalising.learner import learner_of
from canvas_daemon.study.days import Instant
from canvas_daemon.study.ids import digest
from canvas_daemon.workers.jobs import Job
from canvas_daemon.workers.worker import Call, Worker
from canvas_daemon.workspace.state_dir import StateDir
from canvas_daemon.workspace.workspace import Workspace

POLICY_FILE = "planner-policy.json"
_DAY_WAS_FULL = Key("day_was_full", bool)
_TRAINED_FOR = Key("policy_trained_for", str)
_PLANNER = "planner"


def trained_policy(state: StateDir) -> bytes | None:
    with suppress(OSError):
        return (state.path / POLICY_FILE).read_bytes()
    return None


def note_planning(journal: Journal, was_full: bool, warning: Message | None, now: Instant) -> None:
    """After a firing. A warning means that the trained policy could not be used."""
    if was_full:
        journal.meta.set(_DAY_WAS_FULL, True)
    if warning:
        remedy = msg("The daemon does that by itself, and this then goes away.")
        journal.problems.report(_PLANNER, ProblemError(warning, remedy), now)
        journal.meta.set(_TRAINED_FOR, None)
    else:
        journal.problems.clear(_PLANNER)


class TrainingJob(Job):
    """Trains only for a learner who needs a planner: one whose day has been full, or is timed."""

    name = "training"

    def __init__(self, state: StateDir, config: Config) -> None:
        self._state, self._config = state, config

    def next_call(self, journal: Journal, now: Instant) -> Call | None:
        config, meta = self._config, journal.meta
        needed = config.limits.minutes_per_day or meta.get(_DAY_WAS_FULL)
        if not needed or config.planner.policy not in ("auto", "q_learning"):
            return None
        self._learner = learner_of(journal)
        if meta.get(_TRAINED_FOR) == digest(self._learner):
            return None
        return Call("canvas_daemon.planner.training:train", (self._learner,))

    def finish(self, journal: Journal, result: bytes, now: Instant) -> None:
        _store(journal, self._state, result, digest(self._learner))


def train_now(workspace: Workspace, now: Instant, progress: Callable[..., None]) -> bytes:
    learner = learner_of(workspace.journal)
    with Worker(TrainingJob.name) as worker:
        call = Call("canvas_daemon.planner.training:train", (learner,), on_progress=progress)
        policy: bytes = worker.submit(call).result()
    with workspace.writing(now) as journal:
        _store(journal, workspace.setup.state, policy, digest(learner))
    return policy


def _store(journal: Journal, state: StateDir, policy: bytes, learner: str) -> None:
    state.write(POLICY_FILE, policy)
    journal.meta.set(_TRAINED_FOR, learner)
    journal.problems.clear(_PLANNER)
