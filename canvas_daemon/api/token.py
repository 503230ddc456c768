"""The bearer token. It is kept beside the journal, out of the vault and so out of sync."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from canvas_daemon.errors import ProblemError
from canvas_daemon.workspace.state_dir import StateDir


def token_file(state: StateDir) -> Path:
    return state.path / "api-token"


def api_token(state: StateDir) -> str:
    """Made on first use, and again if its file is deleted or emptied."""
    file = token_file(state)
    try:
        with suppress(FileNotFoundError):
            if token := _read(file):
                return token
            file.unlink()
        _create(file)
        return _read(file)
    except OSError as error:
        raise ProblemError(
            "The API token {file} cannot be read or made ({cause}).",
            "Correct its permissions, or delete it to get a new one.",
            file=file,
            cause=error,
        ) from error


def _read(file: Path) -> str:
    return file.read_text("utf-8-sig", errors="ignore").strip()


def _create(file: Path) -> None:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=file.parent) as new:  # Its mode is 0600.
        new.write(secrets.token_hex(32) + "\n")
        new.flush()
        # A link never replaces, so the daemon and `token` cannot each make their own.
        with suppress(FileExistsError):
            os.link(new.name, file)
