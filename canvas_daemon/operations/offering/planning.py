"""Keeping the planner's trained policy in step with the learner."""

from collections.abc import Callable
from contextlib import suppress

from canvas_daemon.operations.background.jobs import Job
from canvas_daemon.operations.background.workers import Call, Worker
from canvas_daemon.operations.learner import learner_of
from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.study.days import Instant
from canvas_daemon.study.ids import digest

POLICY_FILE = "planner-policy.json"
DAY_WAS_FULL = "day_was_full"
"""The journal's meta key that says a firing has had to put cards off."""

_TRAINED_FOR = "policy_trained_for"


def trained_policy(workspace: Workspace) -> bytes | None:
    with suppress(OSError):
        return (workspace.setup.state.path / POLICY_FILE).read_bytes()
    return None


def retrain(workspace: Workspace) -> None:
    workspace.journal.meta.set(_TRAINED_FOR, None)


class TrainingJob(Job):
    """Trains only for a learner who needs a planner: one whose day has been full, or is timed."""

    name = "training"

    def next_call(self, workspace: Workspace, now: Instant) -> Call | None:
        config, meta = workspace.config, workspace.journal.meta
        needed = config.limits.minutes_per_day or meta.get(DAY_WAS_FULL, bool)
        if not needed or config.planner.policy not in ("auto", "q_learning"):
            return None
        self._learner = learner_of(workspace)
        if meta.get(_TRAINED_FOR, str) == digest(self._learner):
            return None
        return Call("canvas_daemon.planner.training:train", (self._learner,))

    def finish(self, workspace: Workspace, result: bytes, now: Instant) -> None:
        _store(workspace, result, digest(self._learner))


def train_now(workspace: Workspace, now: Instant, progress: Callable[..., None]) -> bytes:
    learner = learner_of(workspace)
    with Worker(TrainingJob.name) as worker:
        call = Call("canvas_daemon.planner.training:train", (learner,), on_progress=progress)
        policy: bytes = worker.submit(call).result()
    with workspace.writing(now):
        _store(workspace, policy, digest(learner))
    return policy


def _store(workspace: Workspace, policy: bytes, learner: str) -> None:
    workspace.setup.state.write(POLICY_FILE, policy)
    workspace.journal.meta.set(_TRAINED_FOR, learner)
    workspace.journal.problems.clear("planner")
