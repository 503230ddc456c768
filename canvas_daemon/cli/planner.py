"""`planner train` and `planner evaluate`."""

from pathlib import Path

import click
from fsrs.scheduler import DEFAULT_PARAMETERS

from canvas_daemon import clock
from canvas_daemon.cli.options import json_option, with_flags, with_workspace
from canvas_daemon.cli.output import print_json, progress_bars, say
from canvas_daemon.config.schema import Fsrs
from canvas_daemon.offering.policy import train_now
from canvas_daemon.personalising.learner import learner_of
from canvas_daemon.planner.comparison import FEWEST_SEEDS
from canvas_daemon.planner.stored_policy import read_policy
from canvas_daemon.planner.values import Learner
from canvas_daemon.tuning.simulator_config import SimulatorConfig
from canvas_daemon.vault.scanning import require_vault
from canvas_daemon.workspace.setup import Flags, find_setup
from canvas_daemon.workspace.workspace import Workspace

_DECKS = {
    "backlog": "2,000 cards, 60 days away, then a year at 2 minutes a day",
    "small": "5 cards, and one review a week for 4 weeks",
}


@click.group()
def planner() -> None:
    """Train and compare the policies that choose cards for a full day."""


@planner.command()
@with_workspace
@json_option
def train(workspace: Workspace, as_json: bool) -> None:
    """Train Q-learning for your weights and timings, and compare it with greedy."""
    with progress_bars() as progress:
        policy = read_policy(train_now(workspace, clock.now(), progress))
    assert policy
    if as_json:
        print_json(policy)
        return
    lead, setting = policy.percent_more_than_greedy, workspace.setup.config.planner.policy
    say(f"Q-learning {lead.verdict} greedy on {policy.held_out_seeds} held-out backlogs: {lead}.")
    used = policy.winner if setting == "auto" else setting
    say(f"With `planner.policy: {setting}`, a full day is planned by {used}.")


@planner.command()
@click.option(
    "--deck",
    type=click.Choice(list(_DECKS)),
    default="backlog",
    show_default=True,
    help="A small deck can be compared with the exact optimum.",
)
@click.option(
    "--seeds", type=click.IntRange(FEWEST_SEEDS, 10_000), metavar="N", help="Decks to play."
)
@click.option(
    "--chart", type=click.Path(path_type=Path, dir_okay=False), help="Also write an SVG chart."
)
@with_flags
@json_option
def evaluate(flags: Flags, deck: str, seeds: int | None, chart: Path | None, as_json: bool) -> None:
    """Play every policy on simulated learners. Name a vault to use its weights and timings."""
    from canvas_daemon.cli import planner_report  # Loads numpy.
    from canvas_daemon.planner import evaluation

    learner = _learner(flags)
    with progress_bars() as progress:
        trained = evaluation.trained_policies(learner, progress=progress)
        if deck == "small":
            seeds = seeds or evaluation.SMALL_DECK_SEEDS
            rows = evaluation.evaluate_small_deck(learner, trained, seeds=seeds, progress=progress)
        else:
            seeds = seeds or evaluation.BACKLOG_SEEDS
            rows = evaluation.evaluate_backlog(learner, trained, seeds=seeds, progress=progress)
    if as_json:
        print_json(rows)
    else:
        say(f"{_DECKS[deck]}; {seeds:,} held-out seeds.")
        planner_report.print_evaluation(rows)
    if chart:
        chart.write_text(planner_report.chart(rows), encoding="utf-8")


def _learner(flags: Flags) -> Learner:
    """A vault that `init` remembered is not used, so the plain command is the same for everyone."""
    if flags == Flags():
        fsrs = Fsrs()
        return Learner(
            DEFAULT_PARAMETERS, SimulatorConfig(), fsrs.desired_retention, fsrs.maximum_interval
        )
    setup = find_setup(flags)
    require_vault(setup.vault)
    with Workspace(setup) as workspace:
        return learner_of(workspace.journal)
