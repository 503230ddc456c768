"""`undo`."""

import click

from canvas_daemon.cli.options import json_option, with_workspace
from canvas_daemon.cli.output import one_line, print_json, say
from canvas_daemon.operations import clock, rating, reports
from canvas_daemon.operations.passes import leave_in_order
from canvas_daemon.operations.workspace import Workspace


@click.command()
@click.argument("card", required=False)
@with_workspace
@json_option
def undo(workspace: Workspace, card: str | None, as_json: bool) -> None:
    """Take back the last review, or the last one of CARD."""
    review = rating.undo(workspace, card, clock.now())
    leave_in_order(workspace, clock.now())
    row = reports.review_row(workspace, review)
    if as_json:
        print_json(row)
    else:
        front = one_line(workspace.card(review.card).face.front)
        say(f"Took back {review.rating.label} for “{front}”, given {row.at:%Y-%m-%d %H:%M}.")
        say("The node keeps its colour, since your canvases are never changed.")
