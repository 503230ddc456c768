"""Following config.yaml, the approvals and the system's time zone while the daemon runs."""

import time
from pathlib import Path

from canvas_daemon.errors import ProblemError
from canvas_daemon.locales import joined, msg
from canvas_daemon.vault.scanning import require_vault, stamp_of
from canvas_daemon.workspace.setup import Flags, Setup, find_setup

# An editor empties or removes a file before it writes it, and an empty config is a valid one.
SETTLE_SECONDS = 0.3
_ZONE_FILES = (Path("/etc/localtime"), Path("/etc/timezone"))


class Settings:
    def __init__(self, flags: Flags) -> None:
        self.setup = find_setup(flags)
        self.problem: ProblemError | None = None
        self._vault_is_from_config = flags.vault is None and flags.config is not None
        # Pinned: `init` on another vault must not move a daemon that is running.
        self._flags = Flags(self.setup.vault, self.setup.state.path, flags.config)
        self._had_file = self.setup.config_file.exists()
        self._read = self._seen = self._stamps()
        self._seen_at = 0.0
        self.setup = self.setup.as_approved()  # Any change before the stamps were taken.

    @property
    def settling(self) -> bool:
        """A change has been seen and not yet read, so a pass would use the wrong settings."""
        return self._seen != self._read

    def follow(self, *, asked: bool) -> bool:
        """Read them again if they have changed, or if asked. True if `setup` is now different."""
        if (stamps := self._stamps()) != self._seen:
            self._seen, self._seen_at = stamps, time.monotonic()
        settled = self.settling and time.monotonic() - self._seen_at >= SETTLE_SECONDS
        if not (asked or settled):
            return False
        self._read, old = stamps, self.setup
        self.setup = old.as_approved()  # A withdrawal holds even while the config is broken.
        try:
            require_vault(old.vault, served_before=True)
        except ProblemError:
            if old.config_file.is_relative_to(old.vault):
                return self.setup != old  # The config went with its vault, and comes back with it.
        try:
            self.setup, self.problem = self._load(asked=asked), None
        except ProblemError as problem:
            what, remedy = problem.messages
            meanwhile = msg("Until then the daemon keeps its last good settings.")
            self.problem = ProblemError(what, joined(remedy, meanwhile))
        return self.setup != old

    def _load(self, *, asked: bool) -> Setup:
        file = self.setup.config_file
        # Sync can remove a file for a while, and the defaults may study other canvases.
        if self._had_file and not asked and not file.exists():
            raise ProblemError(
                "{file} is gone.",
                "Put it back, or restart the daemon to use the defaults.",
                file=file,
            )
        setup = find_setup(self._flags)
        named = self._vault_is_from_config and setup.config.vault
        if named and find_setup(Flags(config=file)).vault != setup.vault:
            raise ProblemError(
                "{file} now names another vault.", "Restart the daemon to serve it.", file=file
            )
        self._had_file = setup.config_file.exists()
        return setup

    def _stamps(self) -> list[str | None]:
        files = (self.setup.config_file, self.setup.approvals.file, *_ZONE_FILES)
        return [file_stamp(file) for file in files]


def file_stamp(file: Path) -> str | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return f"{status.st_ino}:{stamp_of(status)}"
