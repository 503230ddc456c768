"""What the journal's tables share, and the table of small values that are kept between runs."""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, TypeVar

import msgspec

T = TypeVar("T")

encode = msgspec.json.Encoder().encode

ANY_OF = "IN (SELECT value FROM json_each(?))"
"""Follows a column name; takes `as_list(...)`. Unlike `IN (?, ?)`, it has no limit on length."""


def as_list(values: Iterable[str]) -> str:
    return encode(list(values)).decode()


@cache
def _decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind)


class Table:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def _all(self, kind: type[T], query: str, *values: object) -> list[T]:
        decode = _decoder(kind).decode  # type: ignore[arg-type]
        return [decode(body) for (body,) in self._db.execute(query, values)]

    def _one(self, kind: type[T], query: str, *values: object) -> T | None:
        row = self._db.execute(query, values).fetchone()
        return _decoder(kind).decode(row[0]) if row else None  # type: ignore[arg-type]

    def _column(self, query: str, *values: object) -> list[Any]:
        return [value for (value,) in self._db.execute(query, values)]

    def _run(self, query: str, *values: object) -> None:
        self._db.execute(query, values)


@dataclass(frozen=True)
class Key(Generic[T]):
    """Declared by the one module that owns the value. The name is stored."""

    name: str
    kind: type[T]


class Meta(Table):
    """Its values are no facts: a restored journal has none."""

    def get(self, key: Key[T]) -> T | None:
        return self._one(key.kind, "SELECT body FROM meta WHERE key = ?", key.name)

    def set(self, key: Key[T], value: T | None) -> None:
        if value is None:
            self._run("DELETE FROM meta WHERE key = ?", key.name)
        else:
            self._run("INSERT OR REPLACE INTO meta VALUES (?, ?)", key.name, encode(value))
