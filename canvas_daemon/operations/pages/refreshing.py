"""When today's page and the memory maps are brought up to date."""

import time

from canvas_daemon.errors import ProblemError
from canvas_daemon.operations.background.jobs import Job
from canvas_daemon.operations.background.workers import Call
from canvas_daemon.operations.pages.maps import Maps
from canvas_daemon.operations.pages.today import write_today
from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.study.days import Instant

_TODAY = "today"
_QUIET_SECONDS = 0.5
_LONGEST_DELAY_SECONDS = 10
_REFRESH_SECONDS = 300  # Finds a page that was deleted, or a canvas that was moved.


def write_page(workspace: Workspace, now: Instant) -> None:
    problems = workspace.journal.problems
    try:
        problems.clear(_TODAY)
        write_today(workspace, now)
    except ProblemError as problem:
        problems.report(_TODAY, problem, now)


class PagesJob(Job):
    """For the daemon. It works in the pauses between saves, so that no rating waits for a page."""

    name = "pages"

    def __init__(self) -> None:
        self._shown: object = None
        self._changed_at: float | None = None
        self._due_at: float | None = None
        self._written_at = 0.0
        self._maps = Maps()
        self._maps_remain = False

    def next_call(self, workspace: Workspace, now: Instant) -> Call | None:
        journal, clock = workspace.journal, time.monotonic()
        subject = (journal.last_seq(), journal.problems.all(), workspace.calendar.day(now))
        if subject != self._shown or clock - self._written_at >= _REFRESH_SECONDS:
            self._shown, self._written_at = subject, clock
            self._changed_at = self._changed_at or clock
            self._due_at = min(clock + _QUIET_SECONDS, self._changed_at + _LONGEST_DELAY_SECONDS)
        if self._due_at is None:
            self._maps_remain = self._maps_remain and self._maps.write_some(workspace, now)
        elif clock >= self._due_at:
            self._due_at = self._changed_at = None
            self._maps_remain = True
            write_page(workspace, now)
        return None

    def finish(self, workspace: Workspace, result: None, now: Instant) -> None:
        """It has no worker."""

    def seconds_until_wanted(self) -> float | None:
        if self._due_at is not None:
            return max(0, self._due_at - time.monotonic())
        return 0 if self._maps_remain else None
