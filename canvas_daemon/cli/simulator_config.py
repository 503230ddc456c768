"""`simulator-config`."""

from datetime import time
from pathlib import Path
from zoneinfo import ZoneInfo

import click
import msgspec

from canvas_daemon.cli.options import json_option, with_flags
from canvas_daemon.cli.output import plural, print_json, progress_bars, say
from canvas_daemon.config.schema import Config
from canvas_daemon.study.days import Calendar, clock_time
from canvas_daemon.workspace.setup import Flags, calendar_of, find_setup


def _zone(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    try:
        return None if name is None else ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        raise click.BadParameter(f"{name!r} is not a zone name, like Europe/Paris.") from None


def _clock(_: click.Context, __: click.Parameter, text: str | None) -> time | None:
    try:
        return None if text is None else clock_time(text)
    except (ValueError, OverflowError):
        raise click.BadParameter(f"{text!r} is not a time of day, like 04:00.") from None


@click.command("simulator-config")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option("--no-smooth", is_flag=True, help="Do not blend with the defaults.")
@click.option("--timezone", metavar="TZ", callback=_zone, help="Default: the system's.")
@click.option(
    "--day-start", metavar="HH:MM", callback=_clock, help="Default: the file's own, or 04:00."
)
@with_flags
@json_option
def simulator_config(
    flags: Flags,
    file: Path,
    no_smooth: bool,
    timezone: str | None,
    day_start: time | None,
    as_json: bool,
) -> None:
    """Print the simulator config of a review log.

    It changes nothing and needs no vault. Name one to use its time zone and day start.
    """
    from canvas_daemon.tuning.extraction import extract_config  # Loads numpy.
    from canvas_daemon.tuning.readers.detection import read_log

    settings = find_setup(flags).config if flags.vault or flags.config else Config()
    usual = calendar_of(msgspec.structs.replace(settings, timezone=timezone or settings.timezone))
    with progress_bars() as progress:
        progress("Reading", 0, 1)
        log, reading = read_log(file, usual.zone)
        calendar = log.calendar(usual) if day_start is None else Calendar(usual.zone, day_start)
        config = extract_config(log, calendar, smooth=not no_smooth)
    click.echo(
        f"{plural(reading.reviews, 'review')} of {plural(reading.cards, 'card')}; "
        f"{plural(reading.rows - reading.reviews, 'row')} skipped. "
        f"Days start at {calendar.day_start:%H:%M} {calendar.zone}.",
        err=True,
    )
    if reading.state_inferred:
        click.echo("The file gives no states, so they were inferred from the ratings.", err=True)
    if as_json:
        print_json(config)
    else:
        say(config.as_json().rstrip())
