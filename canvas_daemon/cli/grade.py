"""`grade`: mark a file of answers, with or without a vault."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import click
from msgspec.structs import asdict, replace

from canvas_daemon.cli.options import json_option, with_flags
from canvas_daemon.cli.output import one_line, print_json, print_table, printable, progress_bars
from canvas_daemon.config.destinations import destinations_of
from canvas_daemon.config.loading import load_config
from canvas_daemon.config.schema import Config, Grading
from canvas_daemon.grading import graders
from canvas_daemon.grading.attempt_file import read_attempts
from canvas_daemon.grading.grade import Attempt, Grade, rating_of
from canvas_daemon.locales import Message, joined
from canvas_daemon.workspace.setup import Flags, find_setup, is_shared

_STEP = 64  # answers between two updates of the progress bar


@click.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option(
    "--grader", type=click.Choice(["builtin", "model", "llm"]), help="Instead of grading.grader."
)
@json_option
@with_flags
def grade(
    file: Path, grader: Literal["builtin", "model", "llm"] | None, as_json: bool, flags: Flags
) -> None:
    """Grade a JSON Lines file of question, reference and answer. Nothing is recorded."""
    config, refusal = _settings(flags, grader)
    settings = config.grading
    attempts = read_attempts(file)
    grades = _graded(attempts, settings)
    if refusal:
        grades = [replace(given, fallback=refusal) for given in grades]
    if fallback := next((given.fallback for given in grades if given.fallback), None):
        click.echo(printable(f"The built-in grader stood in. {fallback}"), err=True)
    rated = [(given, rating_of(given, config.rating.bands, settings)) for given in grades]
    if as_json:
        print_json(
            [
                asdict(given)
                | {"fallback": given.fallback and str(given.fallback), "rating": int(rating)}
                for given, rating in rated
            ]
        )
        return
    print_table(
        ["Answer", "Score>", "Rating", "Wrong or missing~"],
        (
            [
                one_line(attempt.answer),
                given.score,
                rating.label + "?" * (not given.sure),
                _why(given),
            ]
            for attempt, (given, rating) in zip(attempts, rated, strict=True)
        ),
    )


def _settings(
    flags: Flags, grader: Literal["builtin", "model", "llm"] | None
) -> tuple[Config, Message | None]:
    """With the reason, if the grader that they name is not approved."""
    if not flags.vault:
        config = load_config(flags.config.expanduser()) if flags.config else Config()
        config = config.with_grader(grader)
        if not (flags.config and destinations_of(config) and is_shared(flags.config)):
            return config, None
    setup = find_setup(flags).with_grader(grader)
    for each in setup.unapproved:
        if each.setting.startswith("grading."):
            command = "canvas-daemon approve" + (f" --grader {grader}" if grader else "")
            remedy = f"If you set this up, run `{command}`."
            return setup.config, joined(each.problem().messages[0], remedy)
    return setup.config, None


def _graded(attempts: Sequence[Attempt], settings: Grading) -> list[Grade]:
    if settings.grader == "builtin":
        return graders.grade(attempts, settings)
    grades = graders.grade(attempts[:1], settings)  # a download draws its own bar
    with progress_bars() as report:
        while len(grades) < len(attempts) and not grades[-1].fallback:
            report("Grading", len(grades), len(attempts))
            grades += graders.grade(attempts[len(grades) : len(grades) + _STEP], settings)
    rest = graders.grade(attempts[len(grades) :], replace(settings, grader="builtin"))
    return grades + [replace(given, fallback=grades[-1].fallback) for given in rest]


def _why(given: Grade) -> str:
    faults = [f"{fault.kind.replace('_', ' ')}: {one_line(fault.text)}" for fault in given.faults]
    return "; ".join(faults or given.missing)
