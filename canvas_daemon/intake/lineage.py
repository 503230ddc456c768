"""Placing a file among the versions that the journal knows, and logging it as one more."""

from msgspec.structs import replace

from canvas_daemon.intake.comparison import Comparison
from canvas_daemon.intake.files import Reading
from canvas_daemon.study.appearances import Change, FileRecord, Overwritten
from canvas_daemon.study.days import Instant
from canvas_daemon.study.restores import file_state, marks_state
from canvas_daemon.study.saves import (
    SITTING,
    STALE_FOR,
    Account,
    Save,
    account_of_copy,
    account_of_save,
    mended_by,
)
from canvas_daemon.study.versions import BEFORE_CANVASES, Snapshot, Version, ancestors
from canvas_daemon.vault.git import Bookmark


class Lineage:
    def __init__(self, comparison: Comparison, reading: Reading, record: FileRecord) -> None:
        self._comparison, self._reading, self._record = comparison, reading, record
        self._journal, self._now = comparison.journal, comparison.batch.now
        present = comparison.present
        # A format that does not give its pieces has at least its marks.
        pieces = reading.contents.pieces or {a.anchor: int(marks_state(a), 16) for a in present}
        self._snapshot = Snapshot(
            dict(pieces), {a.slot: a.marks for a in present if not (a.offer and a.is_blank)}
        )
        self._digest = self._snapshot.digest
        self._is_new = not any(each.live for each in reading.before)
        self.last = self._last_version()

    def account(self, correction_ms: int) -> Account:
        changes, last = self._comparison.changes, self.last
        if last is None:
            is_alone = len({each.after.anchor for each in changes}) == 1
            is_soon = all(
                self._comparison.saved_at - c.before.marked_at <= SITTING for c in changes
            )
            return self._by_marks_alone(Account(0, changes, can_take_back=is_alone and is_soon))
        has_news = changes or self._comparison.first_marks
        if not self._is_new and (self._digest == last.digest or not has_news):
            return Account(last.at)
        is_copy = self._is_new and any(each.live for each in self._comparison.relatives)
        save = self._save(last, is_copy=is_copy)
        if is_copy:
            return self._as_copy(save)
        changes = save.changes_from(save.last) if self._is_new else changes
        lost, stash_bytes = self._record.overwritten, self._reading.git.stash_bytes
        was_popped = stash_bytes < Bookmark(*self._record.git).stash_bytes
        is_by_git = was_popped or (save.git_did is not None and save.exact is not None)
        mended = mended_by(changes, lost) if self._now <= lost.until or is_by_git else []
        account = account_of_save(save, changes, mended, correction_ms)
        if account.is_certain and account.overwritten and not stash_bytes:
            # What git has put away, and not in a stash, only git brings back.
            return account._replace(overwritten=replace(account.overwritten, until=0))
        return account if account.doubtful else self._by_marks_alone(account)

    def log(self, account: Account, at: Instant, *, rated: bool) -> FileRecord:
        """Returns the file's record, with the version that it now holds."""
        versions, last, lost = self._journal.versions, self.last, self._record.overwritten
        changed = {change.after.slot for change in self._comparison.changes}
        still = {slot: marks for slot, marks in lost.marks.items() if slot not in changed}
        record = replace(
            self._record, overwritten=account.overwritten or replace(lost, marks=still)
        )
        versions.note_mtime(self._digest, self._reading.saved_at)
        if last is None:
            self._journal.appearances.forget_state(file_state(self._comparison.present))
        elif self._digest == last.digest:
            if not self._is_new:
                return record
            at = last.at  # A copy or a new name is no later save.
        path, is_undo = self._reading.path, bool(account.undone)
        version = Version(0, path, self._digest, at, last.id if last else 0, rated, is_undo)
        id_ = versions.add(version, self._snapshot)
        if last and is_undo:
            versions.forget(last)
            id_ = last.parent  # So that one more Ctrl+Z undoes the save before.
        return replace(record, version=id_)

    def _as_copy(self, save: Save) -> Account:
        journal, account = self._journal, account_of_copy(save)
        disproved = [
            each
            for each in (journal.assumptions.all() if save.mtime_is_known else ())
            if each.disproved_by == self._digest and not each.is_reversed
        ]
        self._comparison.batch.news.disproved.extend(disproved)
        # Whoever tidies up after a conflict carries this copy's own marks over to the others.
        cards = {card for each in disproved for card in each.cards}
        own = [
            *(each.after for each in account.counted),
            *(a for a in save.cards if a.card in cards),
        ]
        for path in {each.file for each in self._comparison.relatives if each.live and own}:
            record = journal.files.record(path)
            marks = record.overwritten.marks if self._now <= record.overwritten.until else {}
            marks = marks | {each.slot: each.marks for each in own}
            lost = Overwritten(marks, self._now + STALE_FOR, one_by_one=True)
            journal.files.amend(path, replace(record, overwritten=lost))
        return account

    def _by_marks_alone(self, account: Account) -> Account:
        """Hold back what goes back to a state from before the journal kept versions."""
        knows_state, changes = self._journal.appearances.knows_state, account.counted
        is_several = len({each.after.anchor for each in changes}) > 1
        is_restore = is_several and knows_state(file_state(self._comparison.present))
        counted, held = list[Change](), list(account.held)
        for change in changes:
            before, after = change
            is_old = BEFORE_CANVASES <= self._reading.saved_at <= before.marked_at <= self._now
            is_back = is_old and (before.restored or knows_state(marks_state(after)))
            (held if is_restore or is_back else counted).append(change)
        return account._replace(counted=counted, held=held)

    def _save(self, last: Version, *, is_copy: bool) -> Save:
        versions, reading, batch = self._journal.versions, self._reading, self._comparison.batch
        known = list(
            ancestors(self._snapshot, *versions.family_of(last), last.id, self._now, every=is_copy)
        )
        equal = versions.equal_to(self._digest)
        exact = next((each for each in equal if each.id == last.parent), next(iter(equal), None))
        kept_aside = (
            each.id > last.id
            and each.file != reading.path
            and self._journal.files.is_present(each.file)
            for each in versions.equal_to(last.digest)
        )
        changed = (change.after for change in self._comparison.changes)
        return Save(
            snapshot=self._snapshot,
            cards=[each for each in self._comparison.present if each.card not in batch.created],
            mtime=reading.saved_at,
            now=self._now,
            last=next(each for each in known if each.version.id == last.id),
            known=known,
            exact=exact,
            mtime_is_known=reading.saved_at >= BEFORE_CANVASES
            and versions.knows_mtime(self._digest, reading.saved_at),
            last_is_kept_aside=last.digest in batch.arrivals or any(kept_aside),
            seen_before_versions={
                each.slot
                for each in (self._comparison.present if is_copy else changed)
                if self._journal.appearances.knows_state(marks_state(each))
            },
            git_did=reading.git_did(exact is not None),
        )

    def _last_version(self) -> Version | None:
        """Of this file, or else of the one that it is a copy or a new name of."""
        comparison, id_ = self._comparison, self._record.version
        if self._is_new:
            known = {(each.anchor, each.card) for each in self._reading.before}
            is_back = any((each.anchor, each.card) in known for each in comparison.present)
            left = comparison.batch.just_left
            moved = [each for each in comparison.relatives if (each.file, each.anchor) in left]
            files = {each.file for each in moved or comparison.relatives}
            ids = [self._journal.files.record(file).version for file in files]
            id_ = max([*ids, id_ if is_back else 0])
        return self._journal.versions.get(id_) if id_ else None
