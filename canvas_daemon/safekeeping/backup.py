"""Keeping `Reviews/Backup/` level with the journal."""

from pathlib import Path

import msgspec

from canvas_daemon.journal.journal import Journal
from canvas_daemon.journal.table import Key
from canvas_daemon.study.days import Instant
from canvas_daemon.vault.backup import append_to_backup, backup_sizes, read_backup


class _Progress(msgspec.Struct):
    seq: int
    sizes: dict[str, int]
    damaged: list[str]


_PROGRESS = Key("backup", _Progress)


def was_changed_by_others(journal: Journal, vault: Path) -> bool:
    progress = journal.meta.get(_PROGRESS)
    return progress is not None and progress.sizes != backup_sizes(vault)


def back_up(journal: Journal, vault: Path, now: Instant) -> None:
    progress = journal.meta.get(_PROGRESS)
    if progress and progress.sizes == backup_sizes(vault):
        if progress.seq == journal.facts.last_seq():
            return
        missing, damaged = journal.facts.entries(after=progress.seq), progress.damaged
    else:
        # The files are not as we left them: deleted, checked out, or written by another machine.
        entries, damaged = read_backup(vault)
        held = {entry.id for entry in entries}
        missing = (entry for entry in journal.facts.entries() if entry.id not in held)
    append_to_backup(vault, missing, now, avoid=damaged)
    journal.meta.set(_PROGRESS, _Progress(journal.facts.last_seq(), backup_sizes(vault), damaged))
