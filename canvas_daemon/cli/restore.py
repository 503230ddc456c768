"""`restore` and `take-over`."""

from typing import Literal

import click

from canvas_daemon import clock
from canvas_daemon.cli.options import json_option, with_workspace
from canvas_daemon.cli.output import plural, print_result
from canvas_daemon.safekeeping.restore import Restored, restore_from, serve_from_here
from canvas_daemon.workspace.workspace import Workspace


@click.command()
@click.option("--from", "source", type=click.Choice(["graph", "backup"]), required=True)
@with_workspace
@json_option
def restore(workspace: Workspace, source: Literal["graph", "backup"], as_json: bool) -> None:
    """Rebuild the journal from the graph or from Reviews/Backup."""
    _report(restore_from(workspace, source, clock.now()), f"Restored from the {source}", as_json)


@click.command()
@with_workspace
@json_option
def take_over(workspace: Workspace, as_json: bool) -> None:
    """Serve the vault from this machine; the other one stands by."""
    _report(serve_from_here(workspace, clock.now()), "This machine now serves the vault", as_json)


def _report(restored: Restored, what: str, as_json: bool) -> None:
    old_journal = restored.old_journal and str(restored.old_journal)
    text = f"{what}: {plural(restored.cards, 'card')} and {plural(restored.reviews, 'review')}."
    print_result(restored._asdict() | {"old_journal": old_journal}, text, as_json)
