"""Small values that are kept between runs. They are no facts: a restored journal has none."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from canvas_daemon.journal.table import Table, encode

T = TypeVar("T")


@dataclass(frozen=True)
class Key(Generic[T]):
    """Declared by the one module that owns the value. The name is stored."""

    name: str
    kind: type[T]


class Meta(Table):
    def get(self, key: Key[T]) -> T | None:
        return self._one(key.kind, "SELECT body FROM meta WHERE key = ?", key.name)

    def set(self, key: Key[T], value: T | None) -> None:
        if value is None:
            self._run("DELETE FROM meta WHERE key = ?", key.name)
        else:
            self._run("INSERT OR REPLACE INTO meta VALUES (?, ?)", key.name, encode(value))
