"""Making a journal: a new one, or one rebuilt from the graph or the backup."""

import logging
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from canvas_daemon.errors import NewerFormatError, ProblemError
from canvas_daemon.journal.journal import Journal
from canvas_daemon.study.days import Instant, to_datetime
from canvas_daemon.study.facts import Entry
from canvas_daemon.vault.about import read_about
from canvas_daemon.vault.backup import read_backup
from canvas_daemon.workspace.setup import Setup
from canvas_daemon.workspace.state_dir import StateDir

log = logging.getLogger(__name__)

_SQLITE_SUFFIXES = ("-wal", "-shm", "")


def journal_inode(state: StateDir) -> int | None:
    """None if there is no journal. SQLite would take a file cut to nothing for a new one."""
    try:
        status = state.journal.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    return (status.st_ino or 1) if status.st_size else None


def begin_journal(setup: Setup, now: Instant) -> None:
    """Replace a missing or damaged journal with the fullest record that there is."""
    sources = {"the damaged journal": salvage(setup.state), "the backup": from_backup(setup)}
    on_server = setup.config.graph.backend == "neo4j"
    used_before = setup.state.identity() or read_about(setup.vault)
    if used_before and (on_server or setup.state.graph.exists()):
        try:
            sources["the graph"] = from_graph(setup)
        except ProblemError as problem:
            if isinstance(problem, NewerFormatError) or (on_server and not any(sources.values())):
                raise  # Going on would hide a history that is only out of reach.
            log.warning("%s", problem)
    source, entries = max(sources.items(), key=lambda item: len(item[1]))
    replace_journal(setup, entries, now)
    if entries:
        log.warning("Rebuilt the journal from %s: %d facts.", source, len(entries))


def from_backup(setup: Setup) -> list[Entry]:
    backup = read_backup(setup.vault)
    for name in backup.damaged:
        log.warning("The backup %s is damaged; what could be read of it is used.", name)
    return backup.entries


def from_graph(setup: Setup) -> list[Entry]:
    from canvas_daemon.workers.worker import Call, Worker  # Readers never need a worker.

    call = Call("canvas_daemon.graph.tasks:read_entries", (setup.graph_target(),))
    with Worker("graph") as worker:
        entries: list[Entry] = worker.submit(call).result()
    return entries


def salvage(state: StateDir) -> list[Entry]:
    """The journal's facts, up to the first that cannot be read."""
    entries: list[Entry] = []
    if journal_inode(state):
        with (
            suppress(sqlite3.DatabaseError, ValueError),
            Journal(state.journal, read_only=True) as journal,
        ):
            for entry in journal.facts.entries():
                entries.append(entry)
    return entries


def replace_journal(setup: Setup, entries: Sequence[Entry], now: Instant) -> Path | None:
    """Build the new journal whole, then swap it in. Returns where the old one was set aside."""
    setup.state.identify(setup.vault)
    path = setup.state.journal
    building = path.with_name("journal.new")
    for suffix in _SQLITE_SUFFIXES:
        Path(f"{building}{suffix}").unlink(missing_ok=True)
    with Journal(building) as journal:
        journal.load(entries)
    aside = _set_aside(path, now)
    building.rename(path)
    return aside


def _set_aside(path: Path, now: Instant) -> Path | None:
    present = [suffix for suffix in _SQLITE_SUFFIXES if Path(f"{path}{suffix}").exists()]
    if not present:
        return None
    names = (f"journal.set-aside-{to_datetime(now):%Y%m%d-%H%M%S}-{n}.sqlite" for n in count(1))
    aside = next(path.with_name(name) for name in names if not any(path.parent.glob(name + "*")))
    for suffix in present:
        Path(f"{path}{suffix}").rename(f"{aside}{suffix}")
    log.warning("The old journal is kept as %s.", aside)
    return aside
