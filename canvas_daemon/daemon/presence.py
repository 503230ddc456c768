"""One daemon per vault on a machine, whichever state folder each was given."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from canvas_daemon.errors import CommandError
from canvas_daemon.study.ids import digest
from canvas_daemon.workspace.state_dir import APP

# Long enough to outlast a `status` that is testing the lock.
_WAIT_SECONDS = 0.5


def _pid_file(vault: Path) -> Path:
    return platformdirs.user_data_path(APP, appauthor=False) / "running" / f"{digest(vault)}.pid"


@contextmanager
def only_daemon(vault: Path) -> Iterator[None]:
    from filelock import FileLock  # Slow to import, and `status` seldom needs it.

    pid_file = _pid_file(vault)
    lock = FileLock(pid_file.with_suffix(".lock"))
    try:
        lock.acquire(_WAIT_SECONDS)
    except TimeoutError:
        raise CommandError(
            f"A daemon is already running on {vault} (process {running_daemon(vault)}).",
            "Stop that one first. Other commands work while it runs.",
        ) from None
    try:
        pid_file.write_text(str(os.getpid()))
        yield
    finally:
        pid_file.unlink(missing_ok=True)
        lock.release()


def running_daemon(vault: Path) -> int | None:
    """Its process id. The lock decides, since a killed daemon leaves its file behind."""
    pid_file = _pid_file(vault)
    try:
        pid = int(pid_file.read_text())
    except (OSError, ValueError):
        return None
    from filelock import FileLock

    try:
        with FileLock(pid_file.with_suffix(".lock"), timeout=0):
            return None
    except TimeoutError:
        return pid
