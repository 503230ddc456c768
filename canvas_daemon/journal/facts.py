"""The facts, in the order in which they were recorded. Rows are never changed or deleted."""

import sqlite3
from collections.abc import Iterator

import msgspec

from canvas_daemon.journal.table import Table, encode
from canvas_daemon.locales import Message
from canvas_daemon.study.facts import Entry, Fact, WeightsSet, card_of
from canvas_daemon.study.ids import digest
from canvas_daemon.study.newer import refusing_newer

_decode = msgspec.json.Decoder(Fact).decode


class Facts(Table):
    def __init__(self, db: sqlite3.Connection, where: Message) -> None:
        super().__init__(db)
        self.where = where

    def last_seq(self) -> int:
        return int(self._column("SELECT coalesce(max(seq), 0) FROM facts")[0])

    def entries(self, after: int = 0, limit: int = -1) -> Iterator[Entry]:
        query = "SELECT seq, id, body FROM facts WHERE seq > ? ORDER BY seq LIMIT ?"
        with refusing_newer(self.where):
            for seq, id_, body in self._db.execute(query, (after, limit)):
                yield Entry(seq, id_, _decode(body))

    def entry(self, seq: int) -> Entry | None:
        return next((entry for entry in self.entries(seq - 1, 1) if entry.seq == seq), None)

    def weight_changes(self) -> list[WeightsSet]:
        facts = map(_decode, self._column("SELECT body FROM facts WHERE card IS NULL ORDER BY seq"))
        return [fact for fact in facts if isinstance(fact, WeightsSet)]

    def cards_changed(self, after: int) -> set[str]:
        return set(self._column("SELECT card FROM facts WHERE seq > ? AND card NOT NULL", after))

    def add(self, fact: Fact, id_: str | None) -> None:
        body = encode(fact)
        id_ = id_ or digest(self.last_seq(), body.decode(), size=16)
        self._run("INSERT INTO facts (id, card, body) VALUES (?, ?, ?)", id_, card_of(fact), body)
