"""`once`."""

import time
from collections import Counter
from contextlib import suppress
from datetime import datetime
from functools import partial

import click

from canvas_daemon import passes
from canvas_daemon.answering.typed import next_rest_ends
from canvas_daemon.cli.options import instant_of, json_option, now_option, with_workspace
from canvas_daemon.cli.output import plural, print_json, say
from canvas_daemon.reports.status import status_of
from canvas_daemon.study.days import SECOND
from canvas_daemon.study.facts import Corrected, Reviewed, TakenBack
from canvas_daemon.workers.jobs import Jobs
from canvas_daemon.workspace.workspace import DamagedJournalError, Workspace


@click.command()
@with_workspace
@now_option
@json_option
def once(workspace: Workspace, moment: datetime | None, as_json: bool) -> None:
    """Do one whole pass, wait for its workers, and exit."""
    setup = workspace.setup
    now = partial(instant_of, moment, setup.calendar)
    # A damaged journal is rebuilt as it is opened, and what it had before is not news.
    with suppress(DamagedJournalError), workspace.writing(now()):
        pass
    start = workspace.journal.facts.last_seq()
    with Jobs(passes.all_jobs(setup)) as jobs:
        published = passes.run_to_completion(workspace, jobs, now)
        # No later pass will come by to grade what was typed a moment ago.
        rested = next_rest_ends(workspace.journal.answers, setup.config.grading, now())
        if rested and moment is None:
            click.echo("Waiting for a typed answer to rest…", err=True)
            time.sleep(max(0, rested - now()) / SECOND)
            published += passes.run_to_completion(workspace, jobs, now)
    kinds = Counter(type(entry.fact) for entry in workspace.journal.facts.entries(after=start))
    status = status_of(workspace.journal, setup, now())
    changes = {
        "reviews": kinds[Reviewed],
        "corrections": kinds[Corrected],
        "taken_back": kinds[TakenBack],
    }
    if as_json:
        print_json(
            {"cards": status.cards, **changes, "published": published, "problems": status.problems}
        )
    else:
        parts = [plural(kinds[Reviewed], "new review")]
        parts += [plural(kinds[Corrected], "correction")] if kinds[Corrected] else []
        parts += [f"{kinds[TakenBack]} taken back"] if kinds[TakenBack] else []
        say(f"{plural(status.cards, 'card')}; {', '.join(parts)}.")
        for path in published:
            say(f"Published {path}")
        if status.problems:
            say(f"{plural(len(status.problems), 'problem')}: see `canvas-daemon status`.")
    if workspace.journal.problems.has(passes.WRITING):
        raise click.exceptions.Exit(1)
