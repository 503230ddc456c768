"""Typed answers. Each save replaces a pending one; only its last form becomes a fact."""

from canvas_daemon.journal.table import Table, encode
from canvas_daemon.study.facts import Answer


class Answers(Table):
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
