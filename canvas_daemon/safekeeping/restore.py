"""`restore` and `take-over`: replacing the journal on request. The old one is always kept."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from canvas_daemon.errors import CommandError
from canvas_daemon.safekeeping.backup import was_changed_by_others
from canvas_daemon.study.days import Instant
from canvas_daemon.study.facts import Entry
from canvas_daemon.vault import layout
from canvas_daemon.workspace import ownership, recovery
from canvas_daemon.workspace.setup import Setup
from canvas_daemon.workspace.workspace import Workspace

log = logging.getLogger(__name__)


class Restored(NamedTuple):
    facts: int
    cards: int
    reviews: int
    old_journal: Path | None


def restore_from(
    workspace: Workspace, source: Literal["graph", "backup"], now: Instant
) -> Restored:
    setup = workspace.setup
    with workspace.locked():
        recovery.salvage(setup.state)  # Refuses a journal from a newer release.
        entries = recovery.from_graph(setup) if source == "graph" else recovery.from_backup(setup)
        if not entries:
            where = "The graph" if source == "graph" else setup.vault / layout.BACKUP
            other = "backup" if source == "graph" else "graph"
            raise CommandError(
                f"{where} holds nothing to restore, so the journal is unchanged.",
                f"Try `canvas-daemon restore --from {other}`.",
            )
        return _serve_from(workspace, entries, now)


def serve_from_here(workspace: Workspace, now: Instant) -> Restored:
    """Serve the vault from here, knowing all that the last machine backed up."""
    with workspace.locked():
        own, theirs = _own_and_backed_up(workspace.setup)
        return _serve_from(workspace, own + theirs, now)


def catch_up_with_backup(workspace: Workspace, now: Instant) -> None:
    """A state folder put back from last week's disk image must not hide this week's reviews."""
    setup = workspace.setup
    with workspace.writing(now) as journal:
        if was_changed_by_others(journal, setup.vault) and not ownership.reason_to_stand_by(setup):
            own, theirs = _own_and_backed_up(workspace.setup)
            if theirs:
                log.warning("The backup has %d facts that the journal lacks.", len(theirs))
                _serve_from(workspace, own + theirs, now)


def _own_and_backed_up(setup: Setup) -> tuple[list[Entry], list[Entry]]:
    """The journal's facts, and those that only the backup has."""
    own = recovery.salvage(setup.state)
    known = {entry.id for entry in own}
    return own, [each for each in recovery.from_backup(setup) if each.id not in known]


def _serve_from(workspace: Workspace, entries: Sequence[Entry], now: Instant) -> Restored:
    workspace.close()
    old_journal = recovery.replace_journal(workspace.setup, entries, now)
    workspace.journal.prepare_to_write()
    ownership.claim(workspace.setup)
    journal = workspace.journal
    return Restored(len(entries), journal.cards.counts()[0], journal.reviews.count(), old_journal)
