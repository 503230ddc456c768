"""The daemon's loop: sleep until something may be owed, then run the pass."""

import logging
import signal
from collections.abc import Collection

import schedule

from canvas_daemon.daemon.hints import Hints
from canvas_daemon.daemon.presence import only_daemon
from canvas_daemon.daemon.watching import Watcher
from canvas_daemon.errors import ProblemError
from canvas_daemon.operations import clock, passes
from canvas_daemon.operations.firing import owed_firing
from canvas_daemon.operations.graph_job import graph_lag
from canvas_daemon.operations.job_list import all_jobs
from canvas_daemon.operations.jobs import Jobs
from canvas_daemon.operations.marking import next_rest_ends
from canvas_daemon.operations.setup import Flags, find_setup
from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.study.days import SECOND
from canvas_daemon.vault.scanning import require_vault

log = logging.getLogger(__name__)

# How soon a firing, a wake from sleep, or a vault that has come back is noticed.
_CHECK_SECONDS = 5
# Events catch nearly everything; this finds the rest, and is when the backup is written.
_SCAN_MINUTES = 5


def serve(flags: Flags) -> None:
    setup = find_setup(flags)
    require_vault(setup.vault)
    with only_daemon(setup.vault), Workspace(setup) as workspace:
        Loop(workspace).run()


class Loop:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._hints = Hints()
        self._watcher = Watcher(workspace.vault, self._hints)
        self._jobs = Jobs(all_jobs(), on_done=self._hints.wake)
        self._stopping = False
        self._trouble: str | None = None
        # `schedule` remembers nothing and misses jobs during sleep, so it only wakes us.
        # What is owed is decided from the journal.
        self._timers = schedule.Scheduler()
        self._timers.every(_CHECK_SECONDS).seconds.do(self._check)
        self._timers.every(_SCAN_MINUTES).minutes.do(self._hints.look_everywhere)

    def run(self) -> None:
        for stop in (signal.SIGTERM, signal.SIGINT):
            signal.signal(stop, self._stop)
        try:
            with self._jobs:
                self._watcher.keep_watching()
                self._pass(None)
                log.info("Watching %s.", self._workspace.vault)
                while not self._stopping:
                    self._turn()
        finally:
            self._watcher.stop()
        if not self._trouble:
            passes.leave_in_order(self._workspace, clock.now())
        log.info("Stopped.")

    def _turn(self) -> None:
        until_timer = min(self._timers.idle_seconds or 0, _CHECK_SECONDS)
        until_work = self._seconds_until_work()
        woken = self._hints.wait(
            until_timer if until_work is None else min(until_timer, until_work)
        )
        if self._stopping:
            return
        if woken:
            self._pass(None if woken.everything or self._trouble else woken.paths)
        elif until_work is not None and until_work <= until_timer:
            self._pass(passes.NOTHING)
        if (self._timers.idle_seconds or 0) > _CHECK_SECONDS:
            self._timers.run_all()  # The clock went back, which would stall every timer.
        self._timers.run_pending()

    def _seconds_until_work(self) -> float | None:
        if self._trouble:
            return None
        now = clock.now()
        rested = next_rest_ends(self._workspace, now)
        pauses = (self._jobs.seconds_until_wanted(), rested and (rested - now) / SECOND)
        return min((pause for pause in pauses if pause is not None), default=None)

    def _check(self) -> None:
        workspace = self._workspace
        if self._watcher.keep_watching() or self._trouble:
            self._hints.look_everywhere()
        elif (
            owed_firing(workspace, clock.now())
            or graph_lag(workspace)
            or workspace.journal.answers.pending()
            or workspace.journal.problems.has(passes.WRITING)
        ):
            self._hints.wake()

    def _pass(self, hints: Collection[str] | None) -> None:
        workspace, now = self._workspace, clock.now()
        try:
            passes.run_pass(workspace, self._jobs, now, hints)
            if hints is None:
                with workspace.writing(now) as journal:
                    if self._watcher.problem:
                        journal.problems.report("watching", self._watcher.problem, now)
                    else:
                        journal.problems.clear("watching")
            self._trouble = None
        except ProblemError as problem:
            if self._trouble != problem.what:
                log.error("%s", problem)
            self._trouble = problem.what

    def _stop(self, *_: object) -> None:
        self._stopping = True
        self._hints.wake()
