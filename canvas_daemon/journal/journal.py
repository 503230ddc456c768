"""Opening the journal, appending facts to it, and reading them back."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import msgspec

from canvas_daemon.errors import ProblemError
from canvas_daemon.journal.answers import Answers
from canvas_daemon.journal.cards import Cards
from canvas_daemon.journal.meta import Meta, Problems
from canvas_daemon.journal.offers import Offers
from canvas_daemon.journal.reviews import Reviews
from canvas_daemon.journal.schema import FORMAT_VERSION, TABLES
from canvas_daemon.journal.seen import Files, Places
from canvas_daemon.journal.statistics import Statistics
from canvas_daemon.study import facts
from canvas_daemon.study.days import Instant
from canvas_daemon.study.facts import Entry, Fact
from canvas_daemon.study.ids import digest
from canvas_daemon.study.restores import states_in

_BUSY_SECONDS = 30
_CACHE_KIB = 8192
_BULK_CACHE_KIB = 512 * 1024
_LARGEST_IDLE_WAL = 8 << 20
_decode = msgspec.json.Decoder(Fact).decode


class Journal:
    """One connection, for one thread. Writers hold the workspace's lock; readers need none."""

    def __init__(self, path: Path | None, *, read_only: bool = False) -> None:
        """Open the journal at `path`, creating it if need be. None is an empty one in memory."""
        uri = (
            f"{path.absolute().as_uri()}?mode={'ro' if read_only else 'rwc'}"
            if path
            else ":memory:"
        )
        self._db = sqlite3.connect(uri, _BUSY_SECONDS, isolation_level=None, uri=True)
        try:
            self._prepare(path)
        except BaseException:
            self._db.close()
            raise
        self.cards = Cards(self._db)
        self.reviews = Reviews(self._db)
        self.answers = Answers(self._db)
        self.offers = Offers(self._db)
        self.files = Files(self._db)
        self.places = Places(self._db)
        self.statistics = Statistics(self._db)
        self.problems = Problems(self._db)
        self.meta = Meta(self._db)

    def _prepare(self, path: Path | None) -> None:
        self._db.execute("PRAGMA synchronous = FULL")
        self._db.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        self._db.execute(f"PRAGMA journal_size_limit = {_LARGEST_IDLE_WAL}")
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise ProblemError(
                f"{path} was written by a newer canvas-daemon (format {version}).",
                "Upgrade canvas-daemon; the journal has not been touched.",
            )
        if version == 0:
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.executescript(
                f"BEGIN IMMEDIATE; {TABLES} PRAGMA user_version = {FORMAT_VERSION}; COMMIT;"
            )

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and one consistent view. An inner one joins the outer."""
        if self._db.in_transaction:
            yield
            return
        self._db.execute("BEGIN")
        try:
            yield
            self._db.commit()
        except BaseException:
            self._db.rollback()
            raise

    @contextmanager
    def in_bulk(self) -> Iterator[None]:
        """Room for a very large write, whose pages would else be written out again and again."""
        self._db.execute(f"PRAGMA cache_size = -{_BULK_CACHE_KIB}")
        try:
            yield
        finally:
            self._db.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")

    def damage(self) -> list[str]:
        """What SQLite's own check finds wrong with the file."""
        return [row for (row,) in self._db.execute("PRAGMA quick_check") if row != "ok"]

    def last_seq(self) -> int:
        return int(self._db.execute("SELECT coalesce(max(seq), 0) FROM facts").fetchone()[0])

    def entries(self, after: int = 0, limit: int = -1) -> Iterator[Entry]:
        query = "SELECT seq, id, body FROM facts WHERE seq > ? ORDER BY seq LIMIT ?"
        for seq, id_, body in self._db.execute(query, (after, limit)):
            yield Entry(seq, id_, _decode(body))

    def entry(self, seq: int) -> Entry | None:
        return next((entry for entry in self.entries(seq - 1, 1) if entry.seq == seq), None)

    def weight_changes(self) -> list[facts.WeightsSet]:
        rows = self._db.execute("SELECT body FROM facts WHERE card IS NULL ORDER BY seq")
        return [fact for (body,) in rows if isinstance(fact := _decode(body), facts.WeightsSet)]

    def cards_changed(self, after: int) -> set[str]:
        query = "SELECT card FROM facts WHERE seq > ? AND card IS NOT NULL"
        return {card for (card,) in self._db.execute(query, (after,))}

    def append(self, fact: Fact) -> None:
        """Record a fact. Memory states are left to the caller, who has the scheduler."""
        body = msgspec.json.encode(fact)
        self._record(digest(self.last_seq(), body.decode(), size=16), fact, body)

    def load(self, entries: Sequence[Entry]) -> None:
        """Fill an empty journal from a backup or a graph."""
        with self.transaction():
            for entry in entries:
                self._record(entry.id, entry.fact, msgspec.json.encode(entry.fact))
            self.places.rebuild_from(self.cards.last_seen())
            self.places.remember_states(states_in(entry.fact for entry in entries))

    def weights(self) -> tuple[float, ...] | None:
        return self.meta.get("weights", tuple[float, ...])

    def _record(self, id_: str, fact: Fact, body: bytes) -> None:
        query = "INSERT INTO facts (id, card, body) VALUES (?, ?, ?)"
        self._db.execute(query, (id_, facts.card_of(fact), body))
        self._derive(fact)

    def _derive(self, fact: Fact) -> None:
        match fact:
            case facts.CardSeen():
                self.cards.put(fact)
            case facts.CardMarked():
                self.cards.mark(fact)
            case facts.CardDormant():
                self.cards.retire(fact.card)
            case facts.SuspensionSet():
                self.cards.suspend(fact.card, fact.suspended)
                self.offers.touch(fact.offer, fact.at)
            case facts.Reviewed() | facts.Corrected():
                self.reviews.put(fact.review)
                self._reviews_changed(fact.review.card, fact.review.offer, fact.at)
            case facts.TakenBack():
                self._reviews_changed(fact.card, self.reviews.remove(fact.review_id), fact.at)
            case facts.Answered():
                self.answers.put(fact.answer, pending=False)
                self.offers.touch(fact.answer.offer, fact.at)
            case facts.Fired():
                self.offers.put_firing(fact)
            case facts.Published():
                self.offers.put(fact)
            case facts.Linked():
                self.cards.link(fact.link)
            case facts.Unlinked():
                self.cards.unlink(fact.link)
            case facts.WeightsSet():
                self.meta.set("weights", fact.weights)

    def _reviews_changed(self, card: str, offer: str | None, at: Instant) -> None:
        if offer:
            self.offers.touch(offer, at)
            self.cards.follow_answered_offers(card)
