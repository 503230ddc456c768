"""Small things kept between runs: named values, and the problems that `status` shows."""

import logging
from typing import NamedTuple, TypeVar

from canvas_daemon.errors import ProblemError
from canvas_daemon.journal.table import Table, encode
from canvas_daemon.study.days import Instant

T = TypeVar("T")

log = logging.getLogger(__name__)


class Meta(Table):
    """Values here are not facts: a restored journal starts without them."""

    def get(self, key: str, kind: type[T]) -> T | None:
        return self._one(kind, "SELECT body FROM meta WHERE key = ?", key)

    def set(self, key: str, value: object) -> None:
        if value is None:
            self._run("DELETE FROM meta WHERE key = ?", key)
        else:
            self._run("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, encode(value))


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
