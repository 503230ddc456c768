"""Keeping `Reviews/Backup/` level with the journal."""

import logging
from pathlib import Path

import msgspec

from canvas_daemon.errors import ProblemError
from canvas_daemon.journal.journal import Journal
from canvas_daemon.journal.table import Key
from canvas_daemon.safekeeping.merging import to_merge
from canvas_daemon.study.days import DAY, Instant
from canvas_daemon.vault.backup import backed_up_ids, backup_sizes, is_whole, merge, write_batch

log = logging.getLogger(__name__)


class _Progress(msgspec.Struct):
    seq: int
    sizes: dict[str, int]
    merged_on: int = 0
    """In days since 1970."""


_PROGRESS = Key("backup", _Progress)


def was_changed_by_others(journal: Journal, vault: Path) -> bool:
    progress = journal.meta.get(_PROGRESS)
    return progress is not None and progress.sizes != backup_sizes(vault)


def back_up(journal: Journal, vault: Path, now: Instant) -> None:
    before, sizes = journal.meta.get(_PROGRESS), backup_sizes(vault)
    progress = _Progress(journal.facts.last_seq(), sizes, before.merged_on if before else 0)
    if before and before.sizes == sizes:
        sizes |= write_batch(vault, journal.facts.entries(after=before.seq), now)
        if progress.merged_on != now // DAY:
            progress.merged_on = now // DAY
            _merge_old(journal, vault, sizes, now)
    else:
        # The files are not as we left them: deleted, checked out, or written by another machine.
        sizes |= _write_missing(journal, vault, now)
    if progress != before:
        journal.meta.set(_PROGRESS, progress)


def _write_missing(journal: Journal, vault: Path, now: Instant) -> dict[str, int]:
    held = backed_up_ids(vault)
    return write_batch(
        vault, (each for each in journal.facts.entries() if each.id not in held), now
    )


def _merge_old(journal: Journal, vault: Path, sizes: dict[str, int], now: Instant) -> None:
    """Keeps `sizes` in step."""
    try:
        for group in list(to_merge(sizes, now)):
            parts = [name for name in group if is_whole(vault, name)]
            if len(parts) > 1 and (merged := merge(vault, parts)):
                for part in parts:
                    del sizes[part]
                sizes |= merged
            if parts != group:  # Damage need not change a file's size.
                sizes |= _write_missing(journal, vault, now)
    except ProblemError as problem:
        log.warning("%s", problem)  # Small files do no harm, and tomorrow is another try.
