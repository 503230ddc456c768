"""One save among the versions of its family: which of its changes are the learner's."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from canvas_daemon.intake.comparison import Comparison
from canvas_daemon.intake.files import Reading
from canvas_daemon.study.appearances import Appearance, Change, FileRecord, Marks, Overwritten
from canvas_daemon.study.days import Instant
from canvas_daemon.study.restores import file_state, marks_state
from canvas_daemon.study.versions import (
    BEFORE_CANVASES,
    SITTING,
    STALE_FOR,
    Ancestor,
    Evidence,
    Snapshot,
    Story,
    Version,
    ancestors,
    believed_time,
    is_stamped_before,
    story_of_copy,
    story_of_save,
)


class Sorted(NamedTuple):
    counted: Sequence[Change] = ()
    doubtful: Sequence[Change] = ()
    """Those of `counted` that go back to an earlier version."""
    held: Sequence[Change] = ()
    """Not counted, because an earlier version coming back explains them."""
    undone: Sequence[Change] = ()
    overwritten: Overwritten = Overwritten()


class Save:
    def __init__(
        self, comparison: Comparison, reading: Reading, record: FileRecord, correction_ms: int
    ) -> None:
        self._comparison, self._reading, self.record = comparison, reading, record
        self._versions, self._now = comparison.journal.versions, comparison.batch.now
        self._correction_ms = correction_ms
        present = comparison.present
        # A format that does not give its pieces has at least its marks.
        pieces = reading.contents.pieces or {
            each.slot: int(marks_state(each), 16) for each in present
        }
        self._snapshot = Snapshot(dict(pieces), _by_slot(a for a in present if not a.is_blank))
        self._digest = self._snapshot.digest
        self._is_new = not any(each.live for each in reading.before)
        self._last = self._last_version()
        self._parent = self._last
        self._story = Story.EDIT
        self.last_at = self._last.at if self._last else 0
        self.last_digest = self._last.digest if self._last else ""
        self.can_take_back = False
        """Only as the one change of a save, in the sitting of the one before."""
        self.is_fresh = True
        """Its mtime is no earlier than the last version's."""

    @property
    def at(self) -> Instant:
        return believed_time(
            self._reading.saved_at, self._parent.at if self._parent else 0, self._now
        )

    def sort_changes(self) -> Sorted:
        changes = self._comparison.changes
        if self._last is None:
            return self._by_marks_alone(changes)
        self.is_fresh = self._reading.saved_at >= self._last.at
        if self._digest == self._last.digest and not self._is_new:
            return Sorted(overwritten=self.record.overwritten)
        if not (changes or self._is_new or self._comparison.first_marks):
            return Sorted(overwritten=self.record.overwritten)
        family = self._versions.family_of(self._last.id)
        log, newest = self._versions.log(family, self._last.id), self._versions.newest(family)
        known = list(ancestors(self._snapshot, newest, log, self._last.id, self._now))
        last = next(each for each in known if each.version.id == self._last.id)
        evidence = self._evidence(self._last)
        if evidence.is_copy:
            return self._as_copy(last, known, evidence)
        if self._is_new:
            changes = self._changes_from(last)
        return self._in_place(changes, last, known, evidence)

    def log(self, *, rated: bool) -> int:
        """Returns the id of the version that the file now holds."""
        versions, last = self._versions, self._last
        versions.note_mtime(self._digest, self._reading.saved_at)
        if last is None:
            self._comparison.journal.appearances.forget_state(file_state(self._comparison.present))
        elif self._digest == last.digest and not self._is_new:
            return last.id
        is_undo = self._story is Story.UNDO
        version = Version(
            0, self._reading.path, self._digest, self.at, last.id if last else 0, rated, is_undo
        )
        id_ = versions.add(versions.family_of(last.id) if last else None, version, self._snapshot)
        if last and is_undo:
            versions.forget(last)
            return last.parent  # So that one more Ctrl+Z undoes the save before.
        return id_

    def _as_copy(self, last: Ancestor, known: Sequence[Ancestor], evidence: Evidence) -> Sorted:
        journal = self._comparison.journal
        story, parent = story_of_copy(known, evidence)
        if evidence.exact:
            disproved = [
                each
                for each in journal.assumptions.all()
                if each.disproved_by == self._digest
                and evidence.mtime_is_known
                and not each.is_reversed
            ]
            self._comparison.batch.news.disproved.extend(disproved)
            cards = {card for each in disproved for card in each.cards}
            self._expect_in_the_others(a for a in self._comparison.present if a.card in cards)
            stale = journal.files.record(last.version.file).overwritten.marks
            lacking = (c.before for c in self._changes_from(last) if c.after.slot not in stale)
            return Sorted(overwritten=Overwritten(_by_slot(lacking), self._now + STALE_FOR, True))
        if story is Story.RESTORE:
            return Sorted(held=self._changes_from(parent))
        fork = self._as_fork(parent, last)
        self._expect_in_the_others(each.after for each in fork.counted)
        lost = [each.before for each in self._changes_from(last) if _has(parent, each.after)]
        return fork._replace(overwritten=Overwritten(_by_slot(lost), self._now + STALE_FOR, True))

    def _expect_in_the_others(self, counted: Iterable[Appearance]) -> None:
        """Whoever tidies up after a conflict carries this copy's marks over to them."""
        files = self._comparison.journal.files
        if marks := _by_slot(counted):
            for path in {each.file for each in self._comparison.relatives if each.live}:
                record = files.record(path)
                still = record.overwritten.marks if self._now <= record.overwritten.until else {}
                overwritten = Overwritten(still | marks, self._now + STALE_FOR, one_by_one=True)
                files.amend(path, replace(record, overwritten=overwritten))

    def _in_place(
        self,
        changes: Sequence[Change],
        last: Ancestor,
        known: Sequence[Ancestor],
        evidence: Evidence,
    ) -> Sorted:
        self._story, other = story_of_save(
            self._snapshot, last, known, evidence, self._correction_ms
        )
        overwritten = self.record.overwritten
        returning = [
            each for each in changes if overwritten.marks.get(each.after.slot) == each.after.marks
        ]
        was_popped = self._reading.git.stash_bytes < self.record.git[2]
        is_partial = len(returning) < len(overwritten.marks) and not overwritten.one_by_one
        if is_partial or (self._now > overwritten.until and not was_popped):
            returning = []
        if self._story is Story.UNDO and not returning:
            return Sorted(undone=changes)
        if self._story is Story.FORK and other:
            fork = self._as_fork(other, last)
            own = {each.after.slot for each in (*fork.counted, *fork.held)}
            lost = [each for each in changes if each.after.slot not in own]
            return fork._replace(
                held=[*fork.held, *lost], overwritten=self._overwritten(lost, evidence)
            )
        if self._story is Story.RESTORE:
            replaced = [] if returning else changes
            return Sorted(held=changes, overwritten=self._overwritten(replaced, evidence))
        self._story = Story.EDIT
        self.can_take_back = len(last.differing) == 1 and self.at - self.last_at <= SITTING
        sorted_ = self._by_marks_alone(changes) if not other else Sorted(counted=changes)
        going_back = [
            each for each in changes if evidence.exact or (other and _has(other, each.after))
        ]
        is_old = is_stamped_before(last.version, evidence)
        held = [*sorted_.held, *returning, *(going_back if is_old else ())]
        if is_old:
            held += (
                each for each in changes if _was_earlier(known, each.after) and each not in held
            )
        changed = {each.after.slot for each in changes}
        marks = {slot: each for slot, each in overwritten.marks.items() if slot not in changed}
        return Sorted(
            counted=[each for each in changes if each not in held],
            doubtful=[each for each in going_back if each not in held],
            held=list({each.after.slot: each for each in held}.values()),
            overwritten=replace(overwritten, marks=marks),
        )

    def _as_fork(self, parent: Ancestor, last: Ancestor) -> Sorted:
        self._parent = parent.version
        counted, held = list[Change](), list[Change]()
        for change in self._changes_from(parent):
            after = change.after
            is_seen = (after.slot, self._snapshot.marks.get(after.slot)) in parent.since
            (held if is_seen or _is_rival(after, last) else counted).append(change)
        return Sorted(counted=counted, held=held)

    def _by_marks_alone(self, changes: Sequence[Change]) -> Sorted:
        """Against what was seen before the journal kept versions."""
        appearances, mtime = self._comparison.journal.appearances, self._reading.saved_at
        is_several = len({each.after.anchor for each in changes}) > 1
        if is_several and appearances.knows_state(file_state(self._comparison.present)):
            return Sorted(held=changes)
        if self._last is None:
            self.can_take_back = not is_several and all(
                self.at - each.before.marked_at <= SITTING for each in changes
            )
        held = [
            change
            for change in changes
            if (change.before.restored or appearances.knows_state(marks_state(change.after)))
            and BEFORE_CANVASES <= mtime <= change.before.marked_at <= self._now
        ]
        return Sorted(counted=[each for each in changes if each not in held], held=held)

    def _changes_from(self, parent: Ancestor) -> list[Change]:
        created, changes = self._comparison.batch.created, []
        for after in self._comparison.present:
            marks = parent.marks.get(after.slot, after.blank)
            was_there = after.offer or after.slot in parent.marks or after.anchor in parent.anchors
            if marks != after.marks and was_there and after.card not in created:
                before = replace(after, marks=marks, marked_at=parent.version.at, attempts={})
                changes.append(Change(before, after))
        return changes

    def _overwritten(self, changes: Sequence[Change], evidence: Evidence) -> Overwritten:
        # What git has discarded, and not stashed, can only come back by git.
        is_discarded = evidence.put_back_by_git and not self._reading.git.stash_bytes
        marks = _by_slot(each.before for each in changes)
        until = 0 if is_discarded else self._now + STALE_FOR
        return Overwritten(marks, until, one_by_one=self._story is Story.FORK)

    def _evidence(self, last: Version) -> Evidence:
        journal, reading = self._comparison.journal, self._reading
        equal = self._versions.equal_to(self._digest)
        exact = next((each for each in equal if each.id == last.parent), next(iter(equal), None))
        kept_aside = (
            each.id > last.id and each.file != reading.path and journal.files.is_present(each.file)
            for each in self._versions.equal_to(last.digest)
        )
        return Evidence(
            mtime=reading.saved_at,
            now=self._now,
            is_copy=self._is_new and any(each.live for each in self._comparison.relatives),
            exact=exact,
            mtime_is_known=self._versions.knows_mtime(self._digest, reading.saved_at),
            last_is_kept_aside=last.digest in self._comparison.batch.arrivals or any(kept_aside),
            put_back_by_git=reading.put_back_by_git(exact is not None),
        )

    def _last_version(self) -> Version | None:
        """Of this file, or else of the one that it is a copy or a new name of."""
        comparison, id_ = self._comparison, self.record.version
        if self._is_new:
            known = {(each.anchor, each.card) for each in self._reading.before}
            is_back = any((each.anchor, each.card) in known for each in comparison.present)
            moved = [
                a for a in comparison.relatives if (a.file, a.anchor) in comparison.batch.just_left
            ]
            files = {each.file for each in moved or comparison.relatives}
            ids = [comparison.journal.files.record(file).version for file in files]
            id_ = max([*ids, id_ if is_back else 0])
        return self._versions.get(id_) if id_ else None


def _by_slot(appearances: Iterable[Appearance]) -> dict[str, Marks]:
    return {each.slot: each.marks for each in appearances}


def _has(version: Ancestor, appearance: Appearance) -> bool:
    return version.marks.get(appearance.slot, appearance.blank) == appearance.marks


def _was_earlier(known: Sequence[Ancestor], appearance: Appearance) -> bool:
    return any(
        _has(each, appearance) or (appearance.slot, appearance.marks) in each.since
        for each in known
    )


def _is_rival(after: Appearance, last: Ancestor) -> bool:
    """Whether two devices have each answered one offer, as opposed to one adding to the other."""
    other = last.marks.get(after.slot)
    if not (after.offer and other):
        return False
    has_another_mark = other.mark not in (after.blank.mark, after.marks.mark)
    return has_another_mark or not after.marks.text.startswith(other.text)
