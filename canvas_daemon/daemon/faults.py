"""The daemon's own problems, kept in the journal so that `status` shows them."""

import logging
import sqlite3
from collections.abc import Mapping

from canvas_daemon import clock
from canvas_daemon.errors import ProblemError
from canvas_daemon.workspace.workspace import Workspace

log = logging.getLogger(__name__)


class Faults:
    def __init__(self) -> None:
        self._shown: dict[str, str | None] = {}

    def forget(self) -> None:
        """The journal is another one, which knows nothing of them."""
        self._shown = {}

    def show(self, workspace: Workspace, faults: Mapping[str, ProblemError | None]) -> None:
        """Report each subject's problem, or clear it. Costs nothing while they stay the same."""
        wanted = {subject: each.what if each else None for subject, each in faults.items()}
        if wanted == self._shown:
            return
        try:
            with workspace.locked():
                workspace.refresh()
                _store(workspace, faults)
        except (ProblemError, sqlite3.Error):
            # The vault or the journal is itself at fault, which leaves the log.
            for subject, problem in faults.items():
                if problem and problem.what != self._shown.get(subject):
                    log.warning("%s", problem)
        self._shown = wanted


def _store(workspace: Workspace, faults: Mapping[str, ProblemError | None]) -> None:
    problems = workspace.journal.problems
    told_by_the_pass = {each.what for each in problems.all() if each.subject not in faults}
    for subject, problem in faults.items():
        if problem and problem.what not in told_by_the_pass:
            problems.report(subject, problem, clock.now())
        else:
            problems.clear(subject)
