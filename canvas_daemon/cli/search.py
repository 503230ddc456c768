"""`search`."""

from datetime import datetime
from functools import partial

import click

from canvas_daemon.cli.options import instant_of, json_option, now_option, with_workspace
from canvas_daemon.cli.output import one_line, print_json, print_table, progress_bars, say
from canvas_daemon.reports.search import find_cards
from canvas_daemon.workspace.workspace import Workspace


@click.command()
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option(
    "--limit", type=click.IntRange(1, 10_000), default=10, help="At most this many cards (10)."
)
@with_workspace
@now_option
@json_option
def search(
    workspace: Workspace, words: tuple[str, ...], limit: int, moment: datetime | None, as_json: bool
) -> None:
    """Find cards by their front or back, best first.

    QUERY is plain text. If it starts with a dash, put -- before it.
    """
    now = instant_of(moment, workspace.setup.calendar)
    with progress_bars() as report:
        on_progress = partial(report, "Updating the graph")
        rows = find_cards(
            workspace.journal, workspace.setup, " ".join(words), limit, now, on_progress
        )
    if as_json:
        print_json(rows)
    elif not rows:
        say("No card matches.")
    else:
        print_table(
            ["Card", "Front~", "Canvas~", "Recall>", "Due"],
            (
                (
                    row.id,
                    one_line(row.front),
                    row.canvas.removesuffix(".canvas"),
                    "unrated" if row.recall is None else f"{row.recall:.0%}",
                    row.due.date(),
                )
                for row in rows
            ),
        )
