"""`undo`, `resume`, `cram` and `prepare`."""

from collections.abc import Sequence

import click

from canvas_daemon import clock, commands
from canvas_daemon.cli.options import json_option, with_now, with_workspace
from canvas_daemon.cli.output import one_line, print_result
from canvas_daemon.reports import lists
from canvas_daemon.study.days import Instant
from canvas_daemon.workspace.workspace import Workspace


@click.command()
@click.argument("card", required=False)
@with_workspace
@json_option
def undo(workspace: Workspace, card: str | None, as_json: bool) -> None:
    """Take back the last review, or the last one of CARD."""
    review = commands.undo(workspace, card, clock.now())
    row = lists.review_row(review, workspace.setup.calendar)
    front = one_line(workspace.journal.cards.one_named(review.card).face.front)
    text = (
        f"Took back {review.rating.label} for “{front}”, given {row.at:%Y-%m-%d %H:%M}.\n"
        "The node stays as it is, since your canvases are never changed."
    )
    print_result(row, text, as_json)


@click.command()
@click.argument("card")
@with_workspace
@json_option
def resume(workspace: Workspace, card: str, as_json: bool) -> None:
    """Bring back a card that was suspended with cyan."""
    before = commands.resume(workspace, card, clock.now())
    row = lists.card_row(workspace.journal.cards.one_named(before.id), workspace.setup.calendar)
    outcome = "will be offered again" if before.suspended else "was not suspended"
    print_result(row, f"“{one_line(before.face.front)}” {outcome}.", as_json)


@click.command()
@click.argument("canvas")
@with_workspace
@with_now
@json_option
def cram(workspace: Workspace, canvas: str, now: Instant, as_json: bool) -> None:
    """Review a whole canvas now, weakest card first."""
    _report(commands.cram_now(workspace, canvas, now), as_json)


@click.command()
@click.option("--days", type=click.IntRange(1, 60), default=1, help="How many days after today.")
@with_workspace
@with_now
@json_option
def prepare(workspace: Workspace, days: int, now: Instant, as_json: bool) -> None:
    """Publish the coming days' reviews now, for a trip."""
    _report(commands.prepare(workspace, days, now), as_json)


def _report(published: Sequence[str], as_json: bool) -> None:
    text = "\n".join(f"Published {path}" for path in published) or "Nothing more falls due."
    print_result({"published": published}, text, as_json)
