"""`service install`, `uninstall`, `status` and `logs`."""

import functools
import subprocess
from typing import Any

import click

from canvas_daemon.cli.options import Command, json_option, with_flags
from canvas_daemon.cli.output import print_json, say
from canvas_daemon.daemon.presence import running_daemon
from canvas_daemon.daemon.service import MANAGERS, THIS_SYSTEMS
from canvas_daemon.daemon.service.base import Service, State
from canvas_daemon.errors import CommandError
from canvas_daemon.vault.scanning import require_vault
from canvas_daemon.workspace.setup import Flags, find_setup, setup_despite_config


@click.group()
def service() -> None:
    """Run the daemon at every login, under systemd or launchd."""


def _with_manager(command: Command) -> Command:
    @with_flags
    @click.option("--manager", type=click.Choice(list(MANAGERS)), default=THIS_SYSTEMS)
    @functools.wraps(command)
    def wrapper(manager: str, **rest: Any) -> None:
        command(kind=MANAGERS[manager], **rest)

    return wrapper


@service.command()
@_with_manager
@click.option("--print", "only_print", is_flag=True, help="Show the file, and change nothing.")
@json_option
def install(kind: type[Service], flags: Flags, only_print: bool, as_json: bool) -> None:
    """Install the service for this vault, and start it."""
    wanted = kind.of(find_setup(flags))
    require_vault(wanted.vault)
    if not only_print:
        pid = running_daemon(wanted.vault)
        if pid and not (wanted.file.exists() and wanted.state().running):
            raise CommandError(
                f"A daemon is already running on {wanted.vault} (process {pid}).",
                "Stop it, and then install the service.",
            )
        wanted.install()
    if as_json:
        print_json({"file": str(wanted.file), "text": wanted.text()})
    elif only_print:
        click.echo(wanted.text(), nl=False)
    else:
        say(f"Installed {wanted.file}")
        say("It starts now, and at every login. `canvas-daemon service status` shows how it is.")


@service.command()
@_with_manager
@json_option
def uninstall(kind: type[Service], flags: Flags, as_json: bool) -> None:
    """Stop the service and remove it. The vault and the journal stay."""
    found = _find(kind, flags)
    if was_installed := found.file.exists():
        found.uninstall()
    if as_json:
        print_json({"file": str(found.file), "removed": was_installed})
    else:
        say(f"Removed {found.file}" if was_installed else f"No service serves {found.vault}.")


@service.command()
@_with_manager
@json_option
def status(kind: type[Service], flags: Flags, as_json: bool) -> None:
    """Show whether the service is installed and running."""
    found = _find(kind, flags)
    installed = found.file.exists()
    state = found.state() if installed else State(False, "not installed")
    if as_json:
        print_json({"file": str(found.file), "installed": installed, **state._asdict()})
        return
    say(f"{found.name}: {state.detail}")
    if not installed:
        say("`canvas-daemon service install` installs it.")
    elif not state.running:
        say("`canvas-daemon service logs` says why; `canvas-daemon service install` starts it.")


@service.command()
@_with_manager
@click.option("-n", "--lines", type=click.IntRange(1), default=50, show_default=True)
@click.option("-f", "--follow", is_flag=True, help="Go on showing new lines.")
def logs(kind: type[Service], flags: Flags, lines: int, follow: bool) -> None:
    """Show the end of the service's log."""
    if subprocess.run(_find(kind, flags).log_command(lines, follow=follow)).returncode:
        raise CommandError(
            "The log cannot be read.", "`canvas-daemon service status` shows if there is a service."
        )


def _find(kind: type[Service], flags: Flags) -> Service:
    """A service is named after its vault alone, and is most wanted when its config is broken."""
    return kind.of(setup_despite_config(flags))
