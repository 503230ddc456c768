"""A review log as columns, whichever program it came from: how two join, and how one is stored."""

import hashlib
from dataclasses import dataclass, field
from datetime import UTC, time
from typing import Any, Self, TypeAlias

import msgspec
import numpy as np
import zstandard
from numpy.typing import NDArray

from canvas_daemon.errors import ProblemError
from canvas_daemon.study.days import SECOND, Calendar
from canvas_daemon.tuning.memory_model import Ints, Mask

Codes: TypeAlias = NDArray[np.int8]

UNKNOWN = -1
"""A state or a duration that the source did not give."""

# States are numbered as Anki's `type` column is. Those above FILTERED are changes made by hand.
LEARNING, REVIEW, RELEARNING, FILTERED = 0, 1, 2, 3
LAST_STATE = 5

COLUMN_TYPES: dict[str, type[np.generic]] = {
    "card": np.int64,
    "at": np.int64,
    "rating": np.int8,
    "duration": np.int32,
    "state": np.int8,
    "trains": np.bool_,
}
LONGEST_DURATION = 2**31 - 1

# Where each rating leads under py-fsrs's default steps: two to learn a card, one to relearn it.
_FIRST_STEP, _SECOND_STEP, _GRADUATED, _LAPSED = range(4)
_STATE_OF_STEP = (LEARNING, LEARNING, REVIEW, RELEARNING)
_NEXT_STEP = (
    (_FIRST_STEP, _FIRST_STEP, _SECOND_STEP, _GRADUATED),
    (_FIRST_STEP, _SECOND_STEP, _GRADUATED, _GRADUATED),
    (_LAPSED, _GRADUATED, _GRADUATED, _GRADUATED),
    (_LAPSED, _LAPSED, _GRADUATED, _GRADUATED),
)

_STORE_VERSION = 1


class DayStart(msgspec.Struct, frozen=True):
    """When an export says that its days turn over: in UTC, or else in the learner's zone."""

    clock: time
    utc: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class ReviewLog:
    """Rated reviews, sorted by card and then by time. `ReviewLog()` is the empty log."""

    card: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    at: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    rating: Codes = field(default_factory=lambda: np.empty(0, np.int8))
    duration: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32))
    """Milliseconds, or UNKNOWN."""
    state: Codes = field(default_factory=lambda: np.empty(0, np.int8))
    """As the source gave it, or UNKNOWN. `states()` fills the gaps."""
    trains: Mask = field(default_factory=lambda: np.empty(0, np.bool_))
    """False for what the optimiser must not see, such as cramming."""
    day_start: DayStart | None = None

    @classmethod
    def from_columns(cls, columns: dict[str, NDArray[Any]], day_start: DayStart | None) -> Self:
        """Sorts the rows. Those of one card at one instant keep their order."""
        order = np.lexsort((columns["at"], columns["card"]))
        typed: dict[str, Any] = {
            name: columns[name].astype(kind, copy=False)[order]
            for name, kind in COLUMN_TYPES.items()
        }
        return cls(**typed, day_start=day_start)

    def __len__(self) -> int:
        return len(self.at)

    def columns(self) -> dict[str, NDArray[Any]]:
        return {name: getattr(self, name) for name in COLUMN_TYPES}

    def select(self, rows: Mask) -> Self:
        kept: dict[str, Any] = {name: column[rows] for name, column in self.columns().items()}
        return type(self)(**kept, day_start=self.day_start)

    def calendar(self, learners: Calendar) -> Calendar:
        """The learner's calendar, with the export's own day start if it has one."""
        if self.day_start is None:
            return learners
        return Calendar(UTC if self.day_start.utc else learners.zone, self.day_start.clock)

    def days(self, calendar: Calendar) -> Ints:
        """The study day of each review."""
        if not len(self):
            return np.empty(0, np.int64)
        first, last = calendar.day(int(self.at.min())), calendar.day(int(self.at.max()))
        starts = np.array([calendar.start(day) for day in range(first + 1, last + 1)], np.int64)
        return first + starts.searchsorted(self.at, side="right")

    def states(self) -> Codes:
        """The state of each review, inferred by replaying the ratings where it was not given."""
        unknown = self.state == UNKNOWN
        if not unknown.any():
            return self.state
        replayed = bytearray()
        step = _FIRST_STEP
        for first, rating in zip(run_starts(self.card).tolist(), self.rating.tolist(), strict=True):
            step = _FIRST_STEP if first else step
            replayed.append(_STATE_OF_STEP[step])
            step = _NEXT_STEP[step][rating - 1]
        return np.where(unknown, np.frombuffer(replayed, np.int8), self.state)


def merge(old: ReviewLog, new: ReviewLog) -> ReviewLog:
    """One review is one card at one instant, and keeps all that either log knows about it.

    Where they disagree, and for the day start, the new one is believed.
    """
    day_start = new.day_start or old.day_start
    columns = {
        name: np.concatenate((column, getattr(new, name))) for name, column in old.columns().items()
    }
    card, rating = columns["card"], columns["rating"]
    is_new = np.arange(len(card)) >= len(old)
    at = columns["at"] = _restore_milliseconds(card, columns["at"], rating, is_new)
    # A log with coarse times can hold several reviews of a card at one instant: pair them in turn.
    turn = np.arange(len(card)) - run_heads(run_starts(is_new, card, at))
    order = np.lexsort((turn, at, card))
    again = np.flatnonzero(~run_starts(card[order], at[order], turn[order]))
    dropped, kept = order[again - 1], order[again]
    for name in ("duration", "state"):
        column = columns[name]
        column[kept] = np.where(column[kept] < 0, column[dropped], column[kept])
    columns["trains"][kept] &= columns["trains"][dropped]
    rows = np.delete(order, again - 1)
    return ReviewLog.from_columns({name: each[rows] for name, each in columns.items()}, day_start)


def _restore_milliseconds(card: Ints, at: Ints, rating: Ints, is_new: Mask) -> Ints:
    """Gives a review timed in whole seconds the exact time that the other log has for it."""
    coarse = at % SECOND == 0
    if not coarse.any():
        return at
    order = np.lexsort((at, card))
    restored = at.copy()
    # Seconds may have been rounded up or cut down, so the twin can lie on either side.
    for rows, twins in ((order[1:], order[:-1]), (order[:-1], order[1:])):
        same = (card[rows] == card[twins]) & (rating[rows] == rating[twins])
        same &= (is_new[rows] != is_new[twins]) & (abs(at[rows] - at[twins]) < SECOND)
        same &= coarse[rows]
        restored[rows[same]] = at[twins[same]]
    return restored


def run_starts(*columns: NDArray[Any]) -> Mask:
    """Marks the first row, and each row that differs from the one before it in any column."""
    starts = np.zeros(len(columns[0]), np.bool_)
    starts[:1] = True
    for column in columns:
        starts[1:] |= column[1:] != column[:-1]
    return starts


def run_heads(starts: Mask) -> Ints:
    """For each row, the index of the row that starts its run."""
    return np.maximum.accumulate(np.where(starts, np.arange(len(starts)), 0))


def card_number(name: str) -> int:
    """A lasting number for a card with a text id. 48 bits fit in a spreadsheet's 15 digits."""
    digest = hashlib.blake2b(name.encode(errors="replace"), digest_size=6).digest()
    return int.from_bytes(digest)


class DamagedStoreError(ProblemError):
    """The stored log cannot be read, and has to be rebuilt from the dropped files."""


class _Header(msgspec.Struct):
    version: int


class _Stored(_Header):
    day_start: DayStart | None
    columns: dict[str, bytes]


def encode_log(log: ReviewLog) -> bytes:
    """MessagePack inside a checksummed zstd frame."""
    columns = {
        name: column.astype(_little_endian(name)).tobytes()
        for name, column in log.columns().items()
    }
    packed = msgspec.msgpack.encode(_Stored(_STORE_VERSION, log.day_start, columns))
    return zstandard.ZstdCompressor(write_checksum=True).compress(packed)


def decode_log(content: bytes, file_name: str) -> ReviewLog:
    try:
        frame = zstandard.ZstdDecompressor().decompressobj()
        packed = frame.decompress(content)
        if not frame.eof:
            raise ValueError("cut off before the checksum")
        if msgspec.msgpack.decode(packed, type=_Header).version > _STORE_VERSION:
            raise ProblemError(
                "{file_name} was written by a newer canvas-daemon.",
                "Upgrade canvas-daemon.",
                file_name=file_name,
            )
        stored = msgspec.msgpack.decode(packed, type=_Stored)
        columns: dict[str, Any] = {
            name: np.frombuffer(stored.columns[name], _little_endian(name)) for name in COLUMN_TYPES
        }
    except (zstandard.ZstdError, msgspec.DecodeError, KeyError, ValueError) as error:
        raise DamagedStoreError(
            "{file_name}, which holds the imported reviews, is damaged.",
            "Delete it and drop your exports in the inbox again.",
            file_name=file_name,
        ) from error
    return ReviewLog(**columns, day_start=stored.day_start)


def _little_endian(column: str) -> np.dtype[Any]:
    return np.dtype(COLUMN_TYPES[column]).newbyteorder("<")
