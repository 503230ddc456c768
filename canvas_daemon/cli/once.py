"""`once`."""

import time
from collections import Counter
from datetime import datetime

import click

from canvas_daemon.cli.options import instant_of, json_option, now_option, with_workspace
from canvas_daemon.cli.output import plural, print_json, say
from canvas_daemon.operations import clock, passes, reports
from canvas_daemon.operations.background.job_list import all_jobs
from canvas_daemon.operations.background.jobs import Jobs
from canvas_daemon.operations.intake.marking import next_rest_ends
from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.study.days import SECOND
from canvas_daemon.study.facts import Corrected, Reviewed, TakenBack


@click.command()
@with_workspace
@now_option
@json_option
def once(workspace: Workspace, moment: datetime | None, as_json: bool) -> None:
    """Do one whole pass, wait for its workers, and exit."""
    start = passes.open_journal(workspace, instant_of(moment, workspace))
    with Jobs(all_jobs()) as jobs:
        published = passes.run_to_completion(workspace, jobs, lambda: instant_of(moment, workspace))
        # No later pass will come by to grade what was typed a moment ago.
        if moment is None and (rested := next_rest_ends(workspace, clock.now())):
            click.echo("Waiting for a typed answer to rest…", err=True)
            time.sleep(max(0, rested - clock.now()) / SECOND)
            published += passes.run_to_completion(workspace, jobs, clock.now)
    kinds = Counter(type(entry.fact) for entry in workspace.journal.entries(after=start))
    status = reports.status(workspace, instant_of(moment, workspace))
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
