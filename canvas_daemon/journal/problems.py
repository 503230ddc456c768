"""The problems that `status` and Today show."""

import logging
from typing import NamedTuple

import msgspec

from canvas_daemon.errors import ProblemError
from canvas_daemon.journal.table import Table, encode
from canvas_daemon.locales import Message, verbatim
from canvas_daemon.study.days import Instant

log = logging.getLogger(__name__)


class Problem(NamedTuple):
    subject: str
    what: str
    remedy: str
    since: Instant
    messages: tuple[Message, Message]
    """`what` and `remedy` again, for any language."""


class Problems(Table):
    """At most one per subject (a file's path, or a part such as "graph"), until it is cleared."""

    def all(self) -> list[Problem]:
        rows = self._db.execute("SELECT * FROM problems ORDER BY 1")
        return [
            Problem(subject, what, remedy, since, _messages(stored, what, remedy))
            for subject, what, remedy, since, stored in rows
        ]

    def has(self, subject: str) -> bool:
        return bool(self._column("SELECT 1 FROM problems WHERE subject = ?", subject))

    def subjects_under(self, prefix: str) -> list[str]:
        """Without the prefix."""
        query = "SELECT subject FROM problems WHERE subject GLOB ?"
        return [subject.removeprefix(prefix) for subject in self._column(query, f"{prefix}*")]

    def report(self, subject: str, problem: ProblemError, now: Instant) -> None:
        if self._column("SELECT what FROM problems WHERE subject = ?", subject) != [problem.what]:
            log.warning("%s", problem)
            query = "INSERT OR REPLACE INTO problems VALUES (?, ?, ?, ?, ?)"
            self._run(query, subject, problem.what, problem.remedy, now, encode(problem.messages))
        else:
            query = "UPDATE problems SET messages = ? WHERE subject = ? AND messages IS NULL"
            self._run(query, encode(problem.messages), subject)

    def clear(self, subject: str) -> None:
        self._run("DELETE FROM problems WHERE subject = ?", subject)


def _messages(stored: bytes | None, what: str, remedy: str) -> tuple[Message, Message]:
    """A problem from before format 4 is in English until it is reported again."""
    if stored is None:
        return verbatim(what), verbatim(remedy)
    return msgspec.json.decode(stored, type=tuple[Message, Message])
