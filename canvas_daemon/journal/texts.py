"""Long texts, cut into chunks that are stored once however many cards and edits repeat them.

In a row or a fact, a reference stands in for the text: a mark, a depth, and the ids of its chunks.
A long list of ids is cut up in its turn, one level deeper. That much is a stored format. Where the
cuts fall is not.
"""

import hashlib
import re
import sqlite3
from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec.structs import replace

from canvas_daemon.journal.table import ANY_OF, Key, Meta, Table, as_list
from canvas_daemon.study.facts import CardSeen, Face

_MARK = "\ufdd0"  # Unicode reserves it for a program's own use.
_ID_LENGTH = 16
_REFERENCE = re.compile(rf"{_MARK}([1-9])((?:[0-9a-f]{{{_ID_LENGTH}}})+)".encode())
_LONGEST_IN_PLACE = 1000
_MOST_IDS = 16
_SHORTEST_GROUP, _LONGEST_GROUP = 3, 32
_SHORTEST_CHUNK, _LONGEST_CHUNK = 256, 4096
# Each byte stands for a bit, and a chunk ends where they spell `_CUT`. So the cuts follow the text
# and not its offsets, and an edit changes only the chunks that it touches.
_BITS = bytes(hashlib.blake2b(bytes([byte])).digest()[2] & 1 for byte in range(256))
_CUT = bytes([0, 0, 1, 0, 1, 1, 0, 1])
_LOOSE_AFTER_SWEEP = Key("loose_chunks", int)
_SPARE_CHUNKS = 500
_HOLDERS = (
    ("cards", "body"),
    ("appearances", "body"),
    ("reviews", "accepted_for"),
    ("outbox", "data"),
)


class Texts(Table):
    """A chunk is loose until a fact carries it. Only loose ones are ever deleted."""

    def __init__(self, db: sqlite3.Connection) -> None:
        super().__init__(db)
        # Cards that show one note then share one string, and siblings most of their look-ups.
        self._stored = lru_cache(maxsize=4)(self._store)
        self._added = lru_cache(maxsize=2048)(self._add)
        self._read = lru_cache(maxsize=4)(self._text)
        self._expanded = lru_cache(maxsize=1024)(self._expand)

    def forget(self) -> None:
        """Between transactions: one may have been rolled back, or another process have swept."""
        for cached in (self._stored, self._added, self._read, self._expanded):
            cached.cache_clear()

    def packed(self, face: Face) -> Face:
        front, back = self._pack(face.front), face.back and self._pack(face.back)
        is_same = front is face.front and back is face.back
        return face if is_same else replace(face, front=front, back=back)

    def whole(self, face: Face) -> Face:
        front, back = self.text(face.front), face.back and self.text(face.back)
        is_same = front is face.front and back is face.back
        return face if is_same else replace(face, front=front, back=back)

    def text(self, stored: str) -> str:
        return self._read(stored) if stored.startswith(_MARK) else stored

    def as_fact(self, seen: CardSeen) -> CardSeen:
        """It carries the chunks that no fact has carried yet, so that the facts alone are whole."""
        if (face := self.packed(seen.face)) is seen.face:
            return seen
        ids = self._chunks_of([f"{face.front} {face.back}".encode()])
        query = f"SELECT id, data FROM chunks WHERE loose AND id {ANY_OF} ORDER BY id"
        loose = self._db.execute(query, (as_list(ids),))
        return replace(seen, face=face, chunks={id_: data.decode() for id_, data in loose})

    def keep(self, seen: CardSeen) -> None:
        for id_, text in seen.chunks.items():
            query = (
                "INSERT INTO chunks VALUES (?, false, ?) ON CONFLICT DO UPDATE SET loose = false"
            )
            self._run(query, id_, text.encode())

    def put(self, data: bytes) -> bytes:
        """Returns the reference."""
        ids, depth = list(map(self._added, _cut(data))), 1
        while len(ids) > _MOST_IDS:
            ids, depth = list(map(self._added, _grouped(ids))), depth + 1
        return f"{_MARK}{depth}{''.join(ids)}".encode()

    def get(self, stored: bytes) -> bytes:
        """A chunk that a damaged backup has lost is left out, until its file is read again."""
        if not (reference := _REFERENCE.fullmatch(stored)):
            return stored
        return b"".join(self._expanded(id_, int(reference[1])) for id_ in _ids(reference[2]))

    def sweep(self) -> None:
        """Delete what only passing wordings and published files needed, once it has piled up."""
        meta, count = Meta(self._db), "SELECT count(*) FROM chunks WHERE loose"
        if self._column(count)[0] <= 2 * (meta.get(_LOOSE_AFTER_SWEEP) or 0) + _SPARE_CHUNKS:
            return
        holding = "SELECT CAST({1} AS BLOB) FROM {0} WHERE instr(CAST({1} AS BLOB), ?)"
        rows = (r for each in _HOLDERS for r in self._column(holding.format(*each), _MARK.encode()))
        needed = as_list(self._chunks_of(rows))
        self._run(f"DELETE FROM chunks WHERE loose AND id NOT {ANY_OF}", needed)
        meta.set(_LOOSE_AFTER_SWEEP, self._column(count)[0])
        self.forget()

    def _pack(self, text: str) -> str:
        is_short = len(text) <= _LONGEST_IN_PLACE and not text.startswith(_MARK)
        return text if is_short else self._stored(text)

    def _store(self, text: str) -> str:
        return self.put(text.encode()).decode()

    def _add(self, chunk: bytes) -> str:
        id_ = hashlib.blake2b(chunk, digest_size=_ID_LENGTH // 2).hexdigest()
        self._run("INSERT OR IGNORE INTO chunks VALUES (?, true, ?)", id_, chunk)
        return id_

    def _text(self, stored: str) -> str:
        return self.get(stored.encode()).decode()

    def _chunk(self, id_: str) -> bytes:
        return b"".join(self._column("SELECT data FROM chunks WHERE id = ?", id_))

    def _expand(self, id_: str, depth: int) -> bytes:
        data = self._chunk(id_)
        return data if depth == 1 else b"".join(self._expanded(i, depth - 1) for i in _ids(data))

    def _chunks_of(self, rows: Iterable[bytes]) -> set[str]:
        waiting = [(int(depth), ids) for row in rows for depth, ids in _REFERENCE.findall(row)]
        found: set[tuple[int, str]] = set()
        while waiting:
            depth, ids = waiting.pop()
            new = {(depth, id_) for id_ in _ids(ids)} - found
            found |= new
            waiting += ((depth - 1, self._chunk(id_)) for _, id_ in new if depth > 1)
        return {id_ for _, id_ in found}


class TableWithTexts(Table):
    def __init__(self, db: sqlite3.Connection, texts: Texts) -> None:
        super().__init__(db)
        self._texts = texts


def _ids(data: bytes) -> list[str]:
    text = data.decode()
    return [text[at : at + _ID_LENGTH] for at in range(0, len(text), _ID_LENGTH)]


def _grouped(ids: Iterable[str]) -> Iterator[bytes]:
    """One id in eight ends a group, wherever it stands."""
    group: list[str] = []
    for id_ in ids:
        group.append(id_)
        if len(group) >= (_SHORTEST_GROUP if id_[0] in "01" else _LONGEST_GROUP):
            yield "".join(group).encode()
            group = []
    if group:
        yield "".join(group).encode()


def _cut(data: bytes) -> Iterator[bytes]:
    """Never inside a character, because a fact holds a chunk as text."""
    bits, start = data.translate(_BITS), 0
    while start < len(data):
        end = bits.find(_CUT, start + _SHORTEST_CHUNK, start + _LONGEST_CHUNK)
        end = start + _LONGEST_CHUNK if end < 0 else end
        while end < len(data) and data[end] & 0xC0 == 0x80:
            end += 1
        yield data[start:end]
        start = end
