"""Every check that `doctor` makes, among them those of the daemon itself."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path

from canvas_daemon.api.token import token_file
from canvas_daemon.daemon.api_host import listen
from canvas_daemon.daemon.notifications import notifying_program
from canvas_daemon.daemon.presence import running_daemon
from canvas_daemon.daemon.service import MANAGERS, THIS_SYSTEMS
from canvas_daemon.daemon.watching import RAISE_LIMITS
from canvas_daemon.doctor import checks
from canvas_daemon.doctor.checks import Finding, finding
from canvas_daemon.errors import CommandError
from canvas_daemon.workspace.setup import Flags, Setup, setup_despite_config

# The second is a container's own limit. The lower one holds.
_WATCH_LIMITS = ("/proc/sys/fs/inotify/max_user_watches", "/proc/sys/user/max_inotify_watches")


def examine(flags: Flags) -> Iterator[Finding]:
    """A check that rests on one that failed is left out."""
    setup = setup_despite_config(flags)
    pid = running_daemon(setup.vault)
    yield (config := finding("config", lambda: checks.check_config(flags)))
    yield finding("vault", lambda: checks.check_vault(setup))
    if os.access(setup.vault, os.R_OK):
        yield finding("permissions", lambda: checks.check_permissions(setup))
        yield finding("watching", lambda: _check_watch_limit(setup.vault))
    yield (journal := finding("journal", lambda: checks.check_journal(setup)))
    if config.ok and journal.ok:
        yield finding("graph", lambda: checks.check_graph(setup, daemon_is_running=bool(pid)))
    if config.ok:
        yield finding("grader", lambda: checks.check_grader(setup))
    if setup.config.api.enabled:
        yield finding("api", lambda: _check_api(setup, pid))
    if setup.config.notifications.enabled:
        yield finding("notifications", notifying_program)
    yield finding("service", lambda: _check_service(setup, pid))
    if journal.ok:
        yield from checks.reported_problems(setup)


def _check_watch_limit(vault: Path) -> str:
    limits = [int(file.read_text()) for file in map(Path, _WATCH_LIMITS) if file.exists()]
    if not limits:
        return "this system sets no limit"
    folders, limit = sum(1 for _ in os.walk(vault)), min(limits)
    # Obsidian takes as many again, from the same allowance.
    if 2 * folders > limit:
        raise CommandError(
            f"The vault has {folders:,} folders, and all of your programs together may watch "
            f"{limit:,}. Past that, the daemon polls.",
            RAISE_LIMITS,
        )
    return f"needs {folders:,} of {limit:,} watches"


def _check_api(setup: Setup, pid: int | None) -> str:
    file = token_file(setup.state)
    if os.name == "posix" and file.exists() and file.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        raise CommandError(f"Other users may read {file}.", "Delete it to get a new token.")
    if not pid:  # A daemon reports a busy port itself.
        listen(setup.config.api).close()
    return setup.config.api.url


def _check_service(setup: Setup, pid: int | None) -> str:
    service = MANAGERS[THIS_SYSTEMS].of(setup)
    if not service.file.exists():
        daemon = f"runs as process {pid}" if pid else "is not running"
        return f"not installed, and the daemon {daemon} (`canvas-daemon service install`)"
    state = service.state()
    if not state.running:
        raise CommandError(
            f"The service {service.name} is not running ({state.detail}).",
            "`canvas-daemon service logs` says why; `canvas-daemon service install` starts it.",
        )
    return state.detail
