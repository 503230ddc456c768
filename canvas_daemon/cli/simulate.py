"""`simulate`."""

from datetime import datetime

import click
import msgspec

from canvas_daemon.cli.options import instant_of, json_option, now_option, with_workspace
from canvas_daemon.cli.output import print_json, print_table, progress_bars, say
from canvas_daemon.workspace.workspace import Workspace


@click.command()
@click.option(
    "--days", type=click.IntRange(7, 3650), default=365, show_default=True, help="How far to look."
)
@click.option("--seed", type=click.IntRange(0), default=0, help="Another seed, other luck.")
@with_workspace
@now_option
@json_option
def simulate(
    workspace: Workspace, days: int, seed: int, moment: datetime | None, as_json: bool
) -> None:
    """Forecast your workload and memory at several desired retentions."""
    from canvas_daemon.personalising.tasks import forecast_of  # Loads numpy.
    from canvas_daemon.tuning.forecast_note import (
        explain_recommendation,
        forecast_title,
        outlook_rows,
        simulated_deck,
    )

    with progress_bars() as progress:
        forecast = forecast_of(
            workspace.journal,
            workspace.setup,
            instant_of(moment, workspace.setup.calendar),
            days,
            seed,
            progress,
        )
    advice = explain_recommendation(forecast, "en").replace("**", "")
    if as_json:
        print_json({**msgspec.structs.asdict(forecast), "advice": advice})
        return
    say(f"{forecast_title(forecast)}. {simulated_deck(forecast)}\n")
    columns = ("Retention", "Reviews a day>", "Minutes a day>", "Remembered>", "At the end>")
    print_table(columns, outlook_rows(forecast, "en"))
    say(f"\n{advice}")
