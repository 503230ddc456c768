"""What the journal's tables share: one connection, and values stored as JSON."""

import sqlite3
from collections.abc import Iterable
from functools import cache
from typing import Any, TypeVar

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
