"""Telling that a disk is full. The journal cannot be relied on to record that."""

import os
import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path

from canvas_daemon.errors import ProblemError
from canvas_daemon.workspace.state_dir import StateDir

STATE = "disk:state"

_LEAST_FREE_BYTES = 256 * 1024  # About what a small pass writes.
_RAN_OUT = "journal.full"


def note_failure(state: StateDir, error: Exception) -> None:
    """A write that is rolled back frees its room again. An empty file needs none."""
    if getattr(error, "sqlite_errorcode", 0) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE):
        with suppress(OSError):
            (state.path / _RAN_OUT).touch()


def note_success(state: StateDir) -> None:
    with suppress(OSError):
        (state.path / _RAN_OUT).unlink()


def full_disks(state: StateDir, vault: Path) -> dict[str, ProblemError]:
    """By subject."""
    problems = {}
    if _is_full(state.path) or (state.path / _RAN_OUT).exists():
        problems[STATE] = ProblemError(
            "The disk of the state folder {folder} is full, so nothing can be recorded.",
            "Free some disk space there. Your canvases are then read again.",
            folder=state.path,
        )
    if _is_full(vault):
        problems["disk:vault"] = ProblemError(
            "The disk of the vault {folder} is full, so no review or backup can be written.",
            "Free some disk space; it is tried again.",
            folder=vault,
        )
    return problems


def _is_full(folder: Path) -> bool:
    """Some network and cloud drives give a total of zero, which says nothing."""
    try:
        usage = shutil.disk_usage(folder)
        inodes = os.statvfs(folder) if hasattr(os, "statvfs") else None
    except OSError:
        return False
    has_no_inodes = bool(inodes and inodes.f_files and not inodes.f_favail)
    return has_no_inodes or (usage.total > 0 and usage.free < _LEAST_FREE_BYTES)
