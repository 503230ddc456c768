"""Typed answers. Each save replaces a pending one; only its last form becomes a fact."""

from canvas_daemon.journal.meta import Key, Meta
from canvas_daemon.journal.table import Table, encode
from canvas_daemon.study.days import Instant
from canvas_daemon.study.facts import Answer

_WORKING_ON = Key("working_on", tuple[str, int])


class Answers(Table):
    def note_working_on(self, slot: str, at: Instant) -> None:
        Meta(self._db).set(_WORKING_ON, (slot, at))

    def rested(self, rest_ms: float, now: Instant) -> list[Answer]:
        """Once the learner has moved on, what they typed elsewhere need not wait."""
        slot, at = Meta(self._db).get(_WORKING_ON) or ("", 0)
        return [
            answer
            for answer in self.pending()
            if (slot != answer.slot and at > answer.at) or abs(now - answer.at) >= rest_ms
        ]

    def get(self, slot: str) -> Answer | None:
        return self._one(Answer, "SELECT body FROM answers WHERE slot = ?", slot)

    def pending(self) -> list[Answer]:
        return self._all(Answer, "SELECT body FROM answers WHERE pending")

    def is_pending(self, answer: Answer) -> bool:
        query = "SELECT body FROM answers WHERE slot = ? AND pending"
        return self._one(Answer, query, answer.slot) == answer

    def put(self, answer: Answer, *, pending: bool) -> None:
        query = "INSERT OR REPLACE INTO answers VALUES (?, ?, ?)"
        self._run(query, answer.slot, pending, encode(answer))
