"""Comparing the marks in one file with those last seen, once it is known whose they are."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from canvas_daemon.journal.journal import Journal
from canvas_daemon.study import identity
from canvas_daemon.study.appearances import Appearance, Marks
from canvas_daemon.study.days import Instant
from canvas_daemon.study.responses import Response
from canvas_daemon.study.restores import Change, latest


@dataclass
class Batch:
    """What the files of one scan need to know of each other."""

    now: Instant
    responses: list[Response]
    created: set[str] = field(default_factory=set)
    unsettled: set[str] = field(default_factory=set)
    """Cards whose places have changed."""
    reworded: list[Appearance] = field(default_factory=list)
    just_left: set[tuple[str, str]] = field(default_factory=set)
    """The file and anchor of each place that this scan found gone."""


class Comparison:
    """Stores each place as it goes, and gathers what the caller must act on."""

    def __init__(self, journal: Journal, batch: Batch, path: str, saved_at: Instant) -> None:
        self.journal = journal
        self.batch = batch
        self.path = path
        self.saved_at = saved_at
        self.offered_at: dict[str | None, Instant] = {}

        self.in_new_copy: set[str | None] = set()
        self.present: list[Appearance] = []
        self.newly_marked: list[Appearance] = []
        self.changes: list[Change] = []
        self.first_marks: list[Change] = []

    def time_of(self, offer: str | None = None) -> Instant:
        """The file's mtime: not after now, and not before the offer."""
        at = min(self.saved_at, self.batch.now)
        return max(at, self.offered_at.get(offer, at))

    def elsewhere(self, place: Appearance) -> list[Appearance]:
        everywhere = self.journal.appearances.of(place.offer or place.card)
        return [other for other in everywhere if (other.file, other.key) != (place.file, place.key)]

    def baseline(
        self, place: Appearance, here: Appearance | None, elsewhere: Sequence[Appearance]
    ) -> Appearance | None:
        return identity.baseline(place.marks, here, elsewhere, self.batch.just_left)

    def update(self, here: Appearance, marks: Marks) -> None:
        """For a place that was there at the last read."""
        if marks == here.marks and not here.restored:
            self.present.append(here)
        else:
            self.compare(here, replace(here, marks=marks, restored=False))

    def compare(self, before: Appearance | None, after: Appearance) -> None:
        """With no `before`, the marks only set the baseline."""
        if before:
            after = replace(after, typed_at=before.typed_at)
        if not after.is_blank or after.marked_at:
            marked_at = latest(before.marked_at if before else 0, self.saved_at, self.batch.now)
            after = replace(after, marked_at=marked_at)
        if before and before.marks != after.marks:
            if before.marks.text != after.marks.text:
                after = replace(after, typed_at=self.time_of(after.offer))
            self.changes.append(Change(before, after))
            if not after.offer:
                self.batch.unsettled.add(after.card)
        self.keep(after)

    def keep(self, place: Appearance) -> None:
        self.journal.appearances.put(place)
        self.present.append(place)
        if not place.is_blank:
            self.newly_marked.append(place)
