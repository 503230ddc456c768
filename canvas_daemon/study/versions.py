"""Whole versions of a file, and which of them a save was made from.

A file and its copies are one family, with one log of versions. The log keeps the newest snapshot
whole, and each version says how to get from its own snapshot to the one logged before it.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple, TypeVar

from msgspec import field

from canvas_daemon.study.appearances import Marks
from canvas_daemon.study.days import HOUR, MINUTE, Instant
from canvas_daemon.study.facts import Value
from canvas_daemon.study.ids import digest

T = TypeVar("T")

SITTING = 10 * MINUTE
"""After a longer pause, the learner was elsewhere."""
STALE_FOR = 20 * HOUR
"""How long a device is taken to miss a change. After that, a card that goes back was reviewed."""

_CLOCK_ERROR = HOUR + 15 * MINUTE  # Summer time missed, and some drift.
BEFORE_CANVASES = 1_577_836_800_000  # 2020. A clock that says less has been reset.


class Snapshot(Value, frozen=True):
    pieces: dict[str, int] = field(default_factory=dict)
    """A checksum of each piece of the file that is edited as one, by anchor."""
    marks: dict[str, Marks] = field(default_factory=dict)
    """By `Appearance.slot`, for those that are not blank."""

    @property
    def digest(self) -> str:
        return digest(*sorted(self.pieces.items()))


class Version(Value, frozen=True):
    id: int
    file: str
    digest: str
    at: Instant
    """When it is believed to have been saved."""
    parent: int = 0
    rated: bool = False
    """Its save gave a rating."""
    undone: bool = False
    pieces_before: dict[str, int | None] = field(default_factory=dict)
    marks_before: dict[str, Marks | None] = field(default_factory=dict)


class Ancestor(NamedTuple):
    """A known version, seen from a new save."""

    version: Version
    differing: frozenset[str]
    anchors: frozenset[str]
    marks: Mapping[str, Marks]
    since: frozenset[tuple[str, Marks | None]]
    """The marks that later versions have brought."""
    replaced_at: Instant


class Evidence(NamedTuple):
    mtime: Instant
    now: Instant
    is_copy: bool
    """The file is new, and another that it may have come from is still there."""
    exact: Version | None
    """The latest version that it equals."""
    mtime_is_known: bool
    """A file with this content and this mtime has been read before."""
    last_is_kept_aside: bool
    """The file's last version has turned up under another name, as a conflict copy does."""
    put_back_by_git: bool


class Story(Enum):
    EDIT = auto()
    """Of the file's last version."""
    FORK = auto()
    """An edit of another version, by a device that had not seen the last."""
    UNDO = auto()
    RESTORE = auto()


def changed_from(old: Mapping[str, T], new: Mapping[str, T]) -> dict[str, T | None]:
    return {key: old.get(key) for key in old.keys() | new.keys() if old.get(key) != new.get(key)}


def believed_time(mtime: Instant, parent_at: Instant, now: Instant) -> Instant:
    """An edit cannot precede what it edits, so such an mtime gives way to the time of arrival."""
    return now if mtime < max(parent_at, BEFORE_CANVASES) else min(mtime, now)


def ancestors(
    save: Snapshot, newest: Snapshot, log: Iterable[Version], last: int, now: Instant
) -> Iterator[Ancestor]:
    """Newest first: the version `last`, and each that is nearer to the save than all since."""
    pieces: dict[str, int | None] = dict(newest.pieces)
    marks, since = dict(newest.marks), set[tuple[str, Marks | None]]()
    differing, nearest, replaced_at = set(changed_from(pieces, save.pieces)), math.inf, now
    for version in log:
        if version.id == last or (len(differing) < nearest and not version.undone):
            nearest = min(nearest, len(differing))
            anchors = frozenset(anchor for anchor, piece in pieces.items() if piece is not None)
            yield Ancestor(
                version, frozenset(differing), anchors, dict(marks), frozenset(since), replaced_at
            )
        replaced_at = version.at
        for anchor, piece in version.pieces_before.items():
            pieces[anchor] = piece
            (differing.discard if piece == save.pieces.get(anchor) else differing.add)(anchor)
        for slot, was in version.marks_before.items():
            since.add((slot, marks.pop(slot, None)))
            if was:
                marks[slot] = was


def story_of_copy(known: Sequence[Ancestor], evidence: Evidence) -> tuple[Story, Ancestor]:
    """A copy was made from the nearest version that there was at the time."""
    earlier = [each for each in known if not is_stamped_before(each.version, evidence)]
    nearest = min(earlier or known, key=lambda each: len(each.differing))
    return Story.FORK if earlier and not evidence.exact else Story.RESTORE, nearest


def story_of_save(
    save: Snapshot,
    last: Ancestor,
    known: Sequence[Ancestor],
    evidence: Evidence,
    correction_ms: int,
) -> tuple[Story, Ancestor | None]:
    """Also the version, other than the last, that the save may have been made from."""
    at, exact = believed_time(evidence.mtime, last.version.at, evidence.now), evidence.exact
    nearest = min(known, key=lambda each: (len(each.differing), each is not last))
    other = None if nearest is last else nearest
    if evidence.put_back_by_git:
        return Story.RESTORE, other
    if exact:
        if evidence.mtime_is_known or is_stamped_before(last.version, evidence):
            return Story.RESTORE, other
        is_soon = abs(at - last.version.at) <= correction_ms
        if exact.id == last.version.parent and last.version.rated and is_soon:
            return Story.UNDO, other
        is_from_a_copy = exact.id > last.version.id
        return Story.RESTORE if len(last.differing) > 1 or is_from_a_copy else Story.EDIT, other
    if other is None:
        return Story.EDIT, None
    if evidence.last_is_kept_aside or other.version.id > last.version.id:
        return Story.FORK, other
    # A device that had missed the later versions would have none of their changes.
    missed_them = other.differing <= last.differing
    was_studying = other.marks != save.marks and at - other.replaced_at <= STALE_FOR
    is_fork = missed_them and (was_studying or is_stamped_before(last.version, evidence, 0))
    return Story.FORK if is_fork else Story.EDIT, other


def is_stamped_before(version: Version, evidence: Evidence, error: int = _CLOCK_ERROR) -> bool:
    """By more than a wrong clock explains."""
    return BEFORE_CANVASES <= evidence.mtime < min(version.at, evidence.now) - error
