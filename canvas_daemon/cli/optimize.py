"""`optimize`."""

from datetime import datetime

import click

from canvas_daemon.cli.options import instant_of, json_option, now_option, with_workspace
from canvas_daemon.cli.output import print_json, progress_bars, say
from canvas_daemon.passes import leave_in_order
from canvas_daemon.personalising.weights import optimise_now, undo_adoption
from canvas_daemon.workspace.workspace import Workspace


@click.command()
@click.option("--undo", is_flag=True, help="Go back to the weights before the last adoption.")
@with_workspace
@now_option
@json_option
def optimize(workspace: Workspace, undo: bool, moment: datetime | None, as_json: bool) -> None:
    """Fit FSRS weights to your reviews, and adopt them if they predict better."""
    now = instant_of(moment, workspace.setup.calendar)
    result: object
    if undo:
        which = "earlier" if undo_adoption(workspace, now).weights else "default"
        message = f"The {which} FSRS weights are back. No card was reset."
        result = {"weights": workspace.journal.scheduler.weights, "message": message}
    else:
        with progress_bars() as progress:
            result = outcome = optimise_now(workspace, now, progress)
        message = outcome.message
    leave_in_order(workspace, now)
    if as_json:
        print_json(result)
    else:
        say(message)
