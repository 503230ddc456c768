"""The daemon's loop: sleep until something may be owed, then run the pass."""

import logging
import time
from contextlib import suppress

from canvas_daemon import clock
from canvas_daemon.daemon.api_host import ApiHost
from canvas_daemon.daemon.hints import Hints
from canvas_daemon.daemon.notifications import Notifier
from canvas_daemon.daemon.pass_runner import PassRunner, as_problem
from canvas_daemon.daemon.presence import only_daemon
from canvas_daemon.daemon.settings import SETTLE_SECONDS, Settings
from canvas_daemon.daemon.signals import Signals
from canvas_daemon.daemon.supervisor import Supervisor
from canvas_daemon.daemon.timers import Chore, Timers
from canvas_daemon.daemon.watching import Watcher
from canvas_daemon.errors import ProblemError
from canvas_daemon.passes import leave_in_order
from canvas_daemon.study.triggers import next_slot
from canvas_daemon.vault.scanning import require_vault
from canvas_daemon.workspace.setup import Flags

log = logging.getLogger(__name__)


class Loop:
    def __init__(self, flags: Flags) -> None:
        self._hints = Hints()
        self._supervisor = Supervisor()
        self._settings = Settings(flags)
        self._vault = self._settings.setup.vault
        self._watcher = Watcher(self._vault, self._hints)
        self._api = ApiHost(lambda: self._settings.setup, on_write=self._hints.wake)
        self._passes = PassRunner(self._settings.setup, self._hints)
        self._timers = Timers()
        self._notifier = Notifier()
        self._signals = Signals(
            self._hints.wake,
            on_stop=self._supervisor.stopping,
            on_overdue=lambda: self._passes.jobs.close(),
        )
        self._mishap: ProblemError | None = None

    def run(self) -> None:
        require_vault(self._vault)
        with only_daemon(self._vault):
            try:
                self._turn({"check"})
                self._supervisor.ready()
                log.info("Watching %s.", self._vault)
                while self._sleep():
                    self._turn(self._timers.take_due())
                self._api.stop()
                self._leave()
            finally:
                self._notifier.stop()
                self._passes.close()
        log.info("Stopped.")

    def _sleep(self) -> bool:
        """False when it is time to stop."""
        self._supervisor.ping()
        until_pass = self._passes.seconds_until_due(hinted=self._hints.any_gathered)
        if not self._signals.stopping:
            self._hints.wait(
                min(
                    self._timers.seconds_left(),
                    self._supervisor.next_ping - time.monotonic(),
                    SETTLE_SECONDS if self._settings.settling else until_pass,
                )
            )
        return not self._signals.stopping

    def _turn(self, chores: set[Chore]) -> None:
        try:
            self._look_around(chores)
            self._mishap = None if "check" in chores else self._mishap
        except Exception as error:  # Whatever else is wrong, ratings must still be read.
            self._mishap = as_problem(error, known=self._mishap)
        passes = self._passes
        is_due = passes.seconds_until_due(hinted=self._hints.any_gathered) <= 0
        if is_due and not self._settings.settling:
            published = passes.run(self._hints.take())
            if published:
                self._notifier.announce(
                    passes.workspace.journal.offers, passes.workspace.setup, published
                )
        faults = self._problems()
        passes.show(faults)
        if is_due or any(faults.values()):
            self._supervisor.status(self._status_line(next(filter(None, faults.values()), None)))

    def _look_around(self, chores: set[Chore]) -> None:
        asked = self._signals.take_reload()
        if reloaded := self._settings.follow(asked=asked):
            log.info("Applied the new settings.")
        if reloaded or self._passes.journal_was_replaced():
            self._passes.close()
            self._passes = PassRunner(self._settings.setup, self._hints)
        if asked or "rewatch" in chores:
            self._watcher.stop()
        if "scan" in chores:
            self._passes.want_scan()
        if asked or reloaded or "check" in chores:
            if self._watcher.keep_watching():
                self._passes.want_scan()
            self._passes.check()
            self._api.follow()

    def _problems(self) -> dict[str, ProblemError | None]:
        return {
            "daemon": self._passes.trouble or self._mishap,
            "config": self._settings.problem,
            "api": self._api.problem,
            "watching": self._watcher.problem,
        }

    def _status_line(self, problem: ProblemError | None) -> str:
        if problem:
            return problem.what
        setup = self._settings.setup
        slot = next_slot(setup.config.triggers, setup.calendar, clock.now())
        return f"Watching {self._vault}. Next firing: {setup.calendar.local(slot.at):%a %H:%M}."

    def _leave(self) -> None:
        with suppress(ProblemError), self._passes.workspace as workspace:
            self._passes.show(dict.fromkeys(self._problems()))
            if not self._passes.trouble:
                leave_in_order(workspace, clock.now())
