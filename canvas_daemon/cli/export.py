"""`export`."""

from pathlib import Path

import click

from canvas_daemon.cli.options import json_option, with_workspace
from canvas_daemon.cli.output import plural, print_json, say
from canvas_daemon.errors import CommandError
from canvas_daemon.vault import layout
from canvas_daemon.vault.writing import ReviewsFolder
from canvas_daemon.workspace.workspace import Workspace

_USUAL_FILE = f"{layout.REVIEWS}/revlog.csv"


@click.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, allow_dash=True))
@with_workspace
@json_option
def export(workspace: Workspace, file: str | None, as_json: bool) -> None:
    """Write the vault's reviews as a revlog.csv for the FSRS tools.

    It goes to Reviews/revlog.csv, or to a new FILE; - is stdout.
    """
    from canvas_daemon.tuning.own_reviews import log_of_own_reviews, revlog_csv  # Loads numpy.

    if file == "-" and as_json:
        raise click.UsageError("--json and the CSV cannot both go to stdout. Name a file.")
    log = log_of_own_reviews(workspace.journal.reviews.since(), workspace.setup.calendar)
    csv = revlog_csv(log)
    if file == "-":
        click.echo(csv, nl=False)
        return
    if file:
        path = Path(file).absolute()
        _write_new(path, csv)
    else:
        path = workspace.setup.vault / _USUAL_FILE
        with workspace.locked():
            ReviewsFolder(workspace.setup.vault).replace(_USUAL_FILE, csv)
    if as_json:
        print_json({"file": str(path), "reviews": len(log)})
    else:
        say(f"Wrote {plural(len(log), 'review')} to {path}")


def _write_new(path: Path, csv: str) -> None:
    """Another program's revlog.csv may be the only copy of years of reviews."""
    try:
        with path.open("xb") as file:
            file.write(csv.encode())
    except FileExistsError:
        raise CommandError(
            f"{path} already exists, and was left as it is.", "Delete it, or name another file."
        ) from None
