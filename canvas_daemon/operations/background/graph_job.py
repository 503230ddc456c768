"""Keeping the graph level with the journal."""

import time
from typing import NamedTuple

from canvas_daemon.graph.target import Applied
from canvas_daemon.operations.background import GRAPH_TASKS
from canvas_daemon.operations.background.jobs import Job
from canvas_daemon.operations.background.workers import Call
from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.study.days import Instant


class _Level(NamedTuple):
    """What the graph was last known to hold, and under which settings."""

    seq: int = 0
    target: str = ""
    scheduled_by: str | None = None


def graph_lag(workspace: Workspace) -> int:
    """How many facts the graph has yet to take."""
    level = workspace.journal.meta.get("graph", _Level) or _Level()
    held = level.seq if level.target == repr(workspace.config.graph) else 0
    return workspace.journal.last_seq() - held


class GraphJob(Job):
    name = "graph"

    def __init__(self, spacing_seconds: float = 0) -> None:
        """Each sync grows the embedded engine's file, so a daemon gathers facts for a while."""
        self._spacing_seconds = spacing_seconds
        self._not_before = 0.0
        self._is_gathering = False
        self._checked = False

    def next_call(self, workspace: Workspace, now: Instant) -> Call | None:
        journal, state = workspace.journal, workspace.setup.state
        known = journal.meta.get("graph", _Level) or _Level()
        self._aim = _Level(
            journal.last_seq(), repr(workspace.config.graph), journal.meta.get("scheduled_by", str)
        )
        self._is_gathering = False
        missing = workspace.config.graph.backend == "embedded" and not any(
            state.graph.glob("*.lbug")
        )
        # Only opening a graph shows that it was wiped or damaged, so each run does that once.
        if not self._aim.seq or (known == self._aim and self._checked and not missing):
            return None
        self._is_gathering = time.monotonic() < self._not_before
        if self._is_gathering:
            return None
        self._not_before = time.monotonic() + self._spacing_seconds
        arguments = (
            workspace.graph_target,
            state.journal,
            workspace.calendar,
            known[1:] != self._aim[1:],
        )
        return Call(
            f"{GRAPH_TASKS}:sync",
            arguments,
            on_progress=lambda *_: None,
        )

    def finish(self, workspace: Workspace, result: Applied, now: Instant) -> None:
        self._checked = True
        workspace.journal.meta.set("graph", self._aim._replace(seq=result.seq))

    def seconds_until_wanted(self) -> float | None:
        return max(0, self._not_before - time.monotonic()) if self._is_gathering else None
