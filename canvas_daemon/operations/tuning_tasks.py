"""What the workers do with review logs. This loads numpy, so the daemon never imports it."""

import sys
from collections.abc import Callable, Sequence
from typing import TypeAlias

from canvas_daemon.journal.journal import Journal
from canvas_daemon.operations.setup import Setup
from canvas_daemon.operations.state_dir import StateDir
from canvas_daemon.operations.tuning_files import imports_file
from canvas_daemon.study.days import Calendar
from canvas_daemon.tuning.extraction import extract_config
from canvas_daemon.tuning.merging import merge
from canvas_daemon.tuning.optimisation import Optimisation
from canvas_daemon.tuning.optimiser import optimise
from canvas_daemon.tuning.own_reviews import OwnReview, log_of_own_reviews
from canvas_daemon.tuning.review_log import ReviewLog
from canvas_daemon.tuning.simulator_config import SimulatorConfig
from canvas_daemon.tuning.stored_log import DamagedStoreError, decode_log

Progress: TypeAlias = Callable[[str, float, float], None]


def fit(
    setup: Setup, weights: Sequence[float], progress: Progress
) -> tuple[Optimisation, SimulatorConfig | None]:
    """Weights from all reviews; the config from the imported ones, or else the vault's own."""
    progress("Fitting weights", 0, 1)
    with Journal(setup.state.journal if setup.state.journal.exists() else None) as journal:
        own = own_log(journal, setup.calendar)
    imported = _imported_log(setup.state)
    calendar = imported.calendar(setup.calendar)
    optimisation = optimise(
        merge([imported, own]) if own else imported,
        calendar,
        weights,
        setup.config.optimization.min_reviews_for_optimization,
        lambda share: progress("Fitting weights", share, 1),
    )
    habits = imported or own
    return optimisation, extract_config(habits, calendar) if habits else None


def own_log(journal: Journal, calendar: Calendar) -> ReviewLog:
    reviews = journal.reviews.since()
    return log_of_own_reviews(
        (OwnReview(r.card, r.at, r.rating, r.response_ms, r.trains) for r in reviews), calendar
    )


def _imported_log(state: StateDir) -> ReviewLog:
    """A damaged file is set aside, upon which the inbox reads its drops again."""
    path = imports_file(state)
    try:
        return decode_log(path.read_bytes(), str(path))
    except FileNotFoundError:
        return ReviewLog()
    except DamagedStoreError as problem:
        print(problem.what, "It is rebuilt from the inbox.", file=sys.stderr)
        path.replace(path.with_suffix(".damaged"))
        return ReviewLog()
