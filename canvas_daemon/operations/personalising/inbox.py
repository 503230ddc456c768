"""From a file in the inbox to a simulator config, weights and a receipt.

A drop takes three calls: read it, fit weights, forecast. The first gives a receipt at once, and the
last completes it. The journal notes how far it got, so a restart goes on from there.
"""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from canvas_daemon.errors import ProblemError
from canvas_daemon.operations.background.jobs import Job
from canvas_daemon.operations.background.workers import Call
from canvas_daemon.operations.learner import SIMULATOR_CONFIG
from canvas_daemon.operations.personalising.drops import (
    RECEIPTS,
    Arrivals,
    Drop,
    find_drops,
    receipt_path,
)
from canvas_daemon.operations.personalising.optimising import Fitted, Fitting
from canvas_daemon.operations.personalising.tuning_files import (
    imports_stamp,
    known_config,
    store_config,
    store_imports,
)
from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.study.days import Instant
from canvas_daemon.tuning.optimisation import Optimisation
from canvas_daemon.tuning.simulator_config import SimulatorConfig

log = logging.getLogger(__name__)

_LEDGER = "inbox"
_TASKS = "canvas_daemon.operations.personalising.inbox_tasks"
# A file that keeps crashing the worker must not hold up the others for ever.
_MOST_ATTEMPTS = 3


class Imported(Struct, frozen=True):
    """A worker's result for one drop. What is None stays as it was."""

    imports: bytes | None = None
    config: SimulatorConfig | None = None
    receipt: str | None = None
    account: bytes | None = None
    """What the worker needs to complete the receipt."""


class _Unfinished(Struct, frozen=True):
    title: str
    account: bytes
    optimisation: Optimisation | None = None


class _Ledger(Struct, frozen=True):
    read: dict[str, str] = {}
    """The stamp that each drop had when it was read, by title."""
    has_imports: bool = False
    unfinished: _Unfinished | None = None


class InboxJob(Job):
    name = "inbox"

    def __init__(self) -> None:
        self._arrivals = Arrivals()
        self._config_checked = False
        self._failures = 0
        self._given_up: set[Drop] = set()
        self._drop: Drop | None = None
        self._conclude: Callable[[Workspace, Any, Instant], None] | None = None

    def next_call(self, workspace: Workspace, now: Instant) -> Call | None:
        self._recover(workspace)
        ledger = self._ledger = _ledger_of(workspace)
        unread = [
            drop
            for drop in find_drops(workspace.vault)
            if ledger.read.get(drop.title) != drop.stamp and drop not in self._given_up
        ]
        drop = self._arrivals.first_finished(unread)
        self._drop = None if ledger.unfinished else drop
        if ledger.unfinished:
            return self._continue(workspace, ledger.unfinished, now)
        if not drop:
            return None
        self._conclude = partial(self._take_in, drop, imports_stamp(workspace.setup.state))
        return Call(f"{_TASKS}:read_drop", (workspace.setup, drop, known_config(workspace)))

    def finish(self, workspace: Workspace, result: Any, now: Instant) -> None:
        conclude, self._conclude, self._failures = self._conclude, None, 0
        # `once` may have done the same step beside the daemon.
        if conclude and _ledger_of(workspace) == self._ledger:
            conclude(workspace, result, now)

    def fall_back(self, workspace: Workspace, problem: ProblemError, now: Instant) -> bool:
        in_worker, self._conclude = self._conclude is not None, None
        self._failures += in_worker
        if self._failures < _MOST_ATTEMPTS:
            return False
        self._failures = 0
        if self._drop:
            self._given_up.add(self._drop)
        else:
            workspace.journal.meta.set(_LEDGER, replace(_ledger_of(workspace), unfinished=None))
        return True

    def seconds_until_wanted(self) -> float | None:
        return self._arrivals.seconds_until_next()

    def _recover(self, workspace: Workspace) -> None:
        meta = workspace.journal.meta
        if not self._config_checked:
            self._config_checked = True
            if not meta.get(SIMULATOR_CONFIG, SimulatorConfig):
                meta.set(SIMULATOR_CONFIG, known_config(workspace))
        if _ledger_of(workspace).has_imports and not imports_stamp(workspace.setup.state):
            meta.set(_LEDGER, None)

    def _continue(self, workspace: Workspace, unfinished: _Unfinished, now: Instant) -> Call:
        if not unfinished.optimisation:
            fitting = Fitting(workspace)
            self._conclude = partial(self._adopt, unfinished, fitting)
            return fitting.call
        self._conclude = partial(self._complete, unfinished.title)
        arguments = (unfinished.title, unfinished.account, unfinished.optimisation, now)
        return Call(f"{_TASKS}:complete_receipt", (workspace.setup, *arguments))

    def _take_in(
        self, drop: Drop, based_on: str | None, workspace: Workspace, result: Imported, _: Instant
    ) -> None:
        state = workspace.setup.state
        if drop.has_changed() or imports_stamp(state) != based_on:
            return
        if result.receipt:
            workspace.folder.replace(receipt_path(drop.title), result.receipt)
            log.info("Wrote %s.", receipt_path(drop.title))
        if result.config:
            store_config(workspace, result.config)
        if result.imports:
            store_imports(state, result.imports)
        ledger = _Ledger(
            self._ledger.read | {drop.title: drop.stamp},
            imports_stamp(state) is not None,
            _Unfinished(drop.title, result.account) if result.account else None,
        )
        workspace.journal.meta.set(_LEDGER, ledger)

    def _adopt(
        self,
        unfinished: _Unfinished,
        fitting: Fitting,
        workspace: Workspace,
        fitted: Fitted,
        now: Instant,
    ) -> None:
        with workspace.journal.transaction():
            outcome = fitting.conclude(workspace, fitted, now)
            if outcome.verdict != "overtaken":
                unfinished = replace(unfinished, optimisation=outcome)
                workspace.journal.meta.set(_LEDGER, replace(self._ledger, unfinished=unfinished))

    def _complete(
        self, title: str, workspace: Workspace, note: tuple[str, dict[str, str]], _: Instant
    ) -> None:
        markdown, charts = note
        for path, chart in charts.items():
            workspace.folder.replace(f"{RECEIPTS}/{path}", chart)
        workspace.folder.replace(receipt_path(title), markdown)
        workspace.journal.meta.set(_LEDGER, replace(self._ledger, unfinished=None))


def _ledger_of(workspace: Workspace) -> _Ledger:
    return workspace.journal.meta.get(_LEDGER, _Ledger) or _Ledger()
