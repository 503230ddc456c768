"""Which destinations this machine has approved. Whoever shares a vault can write its config."""

import os
import secrets
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
import platformdirs

from canvas_daemon.config.destinations import Destination
from canvas_daemon.journal.problems import Problems
from canvas_daemon.study.days import Instant
from canvas_daemon.study.ids import digest
from canvas_daemon.vault import layout
from canvas_daemon.vault.about import read_about
from canvas_daemon.workspace.state_dir import APP, StateDir, states_folder

SUBJECT = "approval of "
"""Followed by the setting, the subject of a problem."""


@dataclass(frozen=True)
class Approvals:
    """For one vault served from one state folder, so that a copy of either has none."""

    vault: Path
    state: StateDir

    @property
    def file(self) -> Path:
        """Not in the state folder: a note in the vault can say where that is."""
        name = digest(self.vault, self.state.path, size=16)
        return platformdirs.user_config_path(APP, appauthor=False) / "approved" / f"{name}.json"

    def given(self) -> list[Destination]:
        with suppress(OSError, ValueError):
            return msgspec.json.decode(self.file.read_bytes(), type=list[Destination])
        return []

    def give(self, destinations: Iterable[Destination]) -> None:
        """Each takes the place of the last one for its setting."""
        self._write({each.setting: each for each in (*self.given(), *destinations)}.values())

    def withdraw(self) -> None:
        self._write(())

    def carry_over(self, in_use: Iterable[Destination], *, state_was_named: bool) -> None:
        """Approve what a state folder from before approvals was using, at first sight only."""
        if not (identity := self.state.identity()):
            return
        with suppress(OSError):
            # Otherwise only the note in the vault vouches for it, and both could be forged.
            is_own = (
                state_was_named or self.state.path.resolve().parent == states_folder().resolve()
            )
            if not self.file.exists() and not (is_own and identity.needs_approvals):
                about = read_about(self.vault)
                was_serving = (
                    is_own
                    and not _is_under(self.state.path, self.vault)
                    and identity.vault_path == str(self.vault)
                    and (about is None or about.state_id == identity.state_id)
                )
                self._write(in_use if was_serving else ())
            if not identity.needs_approvals:
                self.state.set_identity(msgspec.structs.replace(identity, needs_approvals=True))

    def _write(self, destinations: Iterable[Destination]) -> None:
        self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        temporary = self.file.with_suffix(f".{secrets.token_hex(4)}.tmp")
        try:
            temporary.write_bytes(msgspec.json.format(msgspec.json.encode(list(destinations))))
            temporary.replace(self.file)
        finally:
            temporary.unlink(missing_ok=True)


def is_in_a_vault(file: Path, vaults: Collection[Path]) -> bool:
    """In these or any other, since a config can name a vault that it is not in."""
    for path in (Path(os.path.normpath(file.expanduser().absolute())), file.expanduser().resolve()):
        if path.parent.name.lower() == layout.REVIEWS.lower():
            return True
        if any(path.is_relative_to(vault) or _is_under(path, vault) for vault in vaults):
            return True
        with suppress(OSError):
            if any(
                (up / sign).exists() for up in path.parents for sign in (".obsidian", layout.ABOUT)
            ):
                return True
    return False


def _is_under(path: Path, folder: Path) -> bool:
    """Whatever links, or spellings in another case, lead there."""
    for each in (path, *path.parents, *path.resolve().parents):
        with suppress(OSError):
            if each.samefile(folder):
                return True
    return False


def report_unapproved(problems: Problems, waiting: Iterable[Destination], now: Instant) -> None:
    wanted = {SUBJECT + each.setting: each.problem() for each in waiting}
    for problem in problems.all():
        if problem.subject.startswith(SUBJECT) and problem.subject not in wanted:
            problems.clear(problem.subject)
    for subject, each in wanted.items():
        problems.report(subject, each, now)
