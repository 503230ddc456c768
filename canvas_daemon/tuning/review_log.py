"""A review log as columns, whichever program it came from."""

import hashlib
from dataclasses import dataclass, field
from datetime import UTC, time
from typing import Any, Self, TypeAlias

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from canvas_daemon.study.days import Calendar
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


class DayStart(Struct, frozen=True):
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
