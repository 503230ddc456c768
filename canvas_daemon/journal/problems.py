"""The problems that `status` and Today show."""

import logging
from typing import NamedTuple

from canvas_daemon.errors import ProblemError
from canvas_daemon.journal.table import Table
from canvas_daemon.study.days import Instant

log = logging.getLogger(__name__)


class Problem(NamedTuple):
    subject: str
    what: str
    remedy: str
    since: Instant


class Problems(Table):
    """At most one per subject (a file's path, or a part such as "graph"), until it is cleared."""

    def all(self) -> list[Problem]:
        return [Problem(*row) for row in self._db.execute("SELECT * FROM problems ORDER BY 1")]

    def has(self, subject: str) -> bool:
        return bool(self._column("SELECT 1 FROM problems WHERE subject = ?", subject))

    def report(self, subject: str, problem: ProblemError, now: Instant) -> None:
        if self._column("SELECT what FROM problems WHERE subject = ?", subject) != [problem.what]:
            log.warning("%s", problem)
            query = "INSERT OR REPLACE INTO problems VALUES (?, ?, ?, ?)"
            self._run(query, subject, problem.what, problem.remedy, now)

    def clear(self, subject: str) -> None:
        self._run("DELETE FROM problems WHERE subject = ?", subject)
