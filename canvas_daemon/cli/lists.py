"""`cards`, `history` and `due`."""

from datetime import datetime

import click

from canvas_daemon.cli.options import instant_of, json_option, now_option, with_workspace
from canvas_daemon.cli.output import one_line, plural, print_json, print_table, say
from canvas_daemon.locales.words import ENGLISH
from canvas_daemon.reports import lists
from canvas_daemon.study.ratings import Rating
from canvas_daemon.surfaces.titles import trigger_title
from canvas_daemon.workspace.workspace import Workspace


@click.command()
@with_workspace
@json_option
def cards(workspace: Workspace, as_json: bool) -> None:
    """List every active card."""
    rows = [
        lists.card_row(card, workspace.setup.calendar) for card in workspace.journal.cards.active()
    ]
    if as_json:
        print_json(rows)
    elif not rows:
        say("No cards yet. Colour a node on a study canvas, and run `canvas-daemon once`.")
    else:
        print_table(
            ["Card", "Front~", "Canvas~", "Due", "Stability>", "Reps>", "Lapses>"],
            (
                (
                    row.id,
                    one_line(row.front),
                    row.canvas.removesuffix(".canvas"),
                    "suspended" if row.suspended else row.due.date(),
                    row.stability and f"{row.stability:.1f} d",
                    row.reps,
                    row.lapses,
                )
                for row in rows
            ),
        )


@click.command()
@click.argument("card", required=False)
@click.option("--days", type=click.IntRange(min=1), help="Only this many study days, up to today.")
@with_workspace
@now_option
@json_option
def history(
    workspace: Workspace, card: str | None, days: int | None, moment: datetime | None, as_json: bool
) -> None:
    """List the reviews that stand, oldest first.

    CARD is a card id, the start of one, or a canvas node id.
    """
    rows = lists.history(
        workspace.journal, card, days, instant_of(moment, workspace.setup.calendar)
    )
    if as_json:
        print_json(rows)
    elif not rows:
        say("No reviews.")
    else:
        known = workspace.journal.cards.many({row.card for row in rows})
        fronts = {each.id: one_line(each.face.front) for each in known}
        print_table(
            ["When", "Card", "Front~", "Rating", "By", "Score>"],
            (
                (
                    f"{r.at:%Y-%m-%d %H:%M}",
                    r.card,
                    fronts.get(r.card),
                    Rating(r.rating).label,
                    r.source,
                    r.score,
                )
                for r in rows
            ),
        )


@click.command()
@with_workspace
@now_option
@json_option
def due(workspace: Workspace, moment: datetime | None, as_json: bool) -> None:
    """List the cards that are due today."""
    rows = lists.due(
        workspace.journal,
        workspace.setup.config.triggers,
        instant_of(moment, workspace.setup.calendar),
    )
    if as_json:
        print_json(rows)
    elif not rows:
        say("Nothing is due.")
    else:
        triggers = workspace.setup.config.triggers
        print_table(
            ["Card", "Front~", "Why", "Since", "Offered"],
            (
                (
                    row.id,
                    one_line(row.front),
                    trigger_title(row.trigger, triggers, ENGLISH),
                    row.due.date(),
                    "yes" if row.review_canvas else "not yet",
                )
                for row in rows
            ),
        )
        say(f"\n{plural(len(rows), 'card')} due.")
