"""`undo`, `resume`, `cram` and `prepare`."""

from collections.abc import Sequence
from datetime import datetime

import click

from canvas_daemon import clock, commands
from canvas_daemon.cli.options import instant_of, json_option, now_option, with_workspace
from canvas_daemon.cli.output import one_line, print_json, say
from canvas_daemon.reports import lists
from canvas_daemon.workspace.workspace import Workspace


@click.command()
@click.argument("card", required=False)
@with_workspace
@json_option
def undo(workspace: Workspace, card: str | None, as_json: bool) -> None:
    """Take back the last review, or the last one of CARD."""
    review = commands.undo(workspace, card, clock.now())
    row = lists.review_row(review, workspace.setup.calendar)
    if as_json:
        print_json(row)
    else:
        front = one_line(workspace.journal.cards.one_named(review.card).face.front)
        say(f"Took back {review.rating.label} for “{front}”, given {row.at:%Y-%m-%d %H:%M}.")
        say("The node stays as it is, since your canvases are never changed.")


@click.command()
@click.argument("card")
@with_workspace
@json_option
def resume(workspace: Workspace, card: str, as_json: bool) -> None:
    """Bring back a card that was suspended with cyan."""
    before = commands.resume(workspace, card, clock.now())
    if as_json:
        print_json(
            lists.card_row(workspace.journal.cards.one_named(before.id), workspace.setup.calendar)
        )
    else:
        outcome = "will be offered again" if before.suspended else "was not suspended"
        say(f"“{one_line(before.face.front)}” {outcome}.")


@click.command()
@click.argument("canvas")
@with_workspace
@now_option
@json_option
def cram(workspace: Workspace, canvas: str, moment: datetime | None, as_json: bool) -> None:
    """Review a whole canvas now, weakest card first."""
    _report(
        commands.cram_now(workspace, canvas, instant_of(moment, workspace.setup.calendar)), as_json
    )


@click.command()
@click.option("--days", type=click.IntRange(1, 60), default=1, help="How many days after today.")
@with_workspace
@now_option
@json_option
def prepare(workspace: Workspace, days: int, moment: datetime | None, as_json: bool) -> None:
    """Publish the coming days' reviews now, for a trip."""
    _report(
        commands.prepare(workspace, days, instant_of(moment, workspace.setup.calendar)), as_json
    )


def _report(published: Sequence[str], as_json: bool) -> None:
    if as_json:
        print_json({"published": published})
    else:
        say("\n".join(f"Published {path}" for path in published) or "Nothing more falls due.")
