"""Keeping `Reviews/Backup/` level with the journal."""

import msgspec

from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.study.days import Instant
from canvas_daemon.vault.backup import append_to_backup, backup_sizes, read_backup


class _Progress(msgspec.Struct):
    seq: int
    sizes: dict[str, int]
    damaged: list[str]


def was_changed_by_others(workspace: Workspace) -> bool:
    progress = workspace.journal.meta.get("backup", _Progress)
    return progress is not None and progress.sizes != backup_sizes(workspace.vault)


def back_up(workspace: Workspace, now: Instant) -> None:
    journal, vault = workspace.journal, workspace.vault
    progress = journal.meta.get("backup", _Progress)
    if progress and progress.sizes == backup_sizes(vault):
        if progress.seq == journal.last_seq():
            return
        missing, damaged = journal.entries(after=progress.seq), progress.damaged
    else:
        # The files are not as we left them: deleted, checked out, or written by another machine.
        entries, damaged = read_backup(vault)
        held = {entry.id for entry in entries}
        missing = (entry for entry in journal.entries() if entry.id not in held)
    append_to_backup(vault, missing, now, avoid=damaged)
    journal.meta.set("backup", _Progress(journal.last_seq(), backup_sizes(vault), damaged))
