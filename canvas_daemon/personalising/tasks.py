"""Fitting and forecasting, for workers and commands. Loads numpy, so never for the daemon."""

import logging
from collections.abc import Callable, Sequence
from typing import TypeAlias

from canvas_daemon.journal.journal import Journal
from canvas_daemon.journal.reviews import Reviews
from canvas_daemon.personalising.files import imports_file, known_config
from canvas_daemon.personalising.weights import Fitted
from canvas_daemon.study.days import Calendar, Instant
from canvas_daemon.tuning.extraction import extract_config
from canvas_daemon.tuning.forecast import Forecast, make_forecast
from canvas_daemon.tuning.merging import merge
from canvas_daemon.tuning.optimiser import optimise
from canvas_daemon.tuning.own_reviews import OwnReview, log_of_own_reviews
from canvas_daemon.tuning.review_log import ReviewLog
from canvas_daemon.tuning.simulation import Deck, StudiedCard
from canvas_daemon.tuning.simulator_config import SimulatorConfig
from canvas_daemon.tuning.stored_log import DamagedStoreError, decode_log
from canvas_daemon.workspace.setup import Setup
from canvas_daemon.workspace.state_dir import StateDir
from canvas_daemon.workspace.workspace import Workspace

Progress: TypeAlias = Callable[[str, float, float], None]

log = logging.getLogger(__name__)


def fit(setup: Setup, weights: Sequence[float], progress: Progress) -> Fitted:
    """Weights from all reviews; the config from the imported ones, or else the vault's own."""
    progress("Fitting weights", 0, 1)
    with Workspace(setup) as workspace:
        own = own_log(workspace.journal.reviews, setup.calendar)
    imported = imported_log(setup.state)
    calendar = imported.calendar(setup.calendar)
    optimisation = optimise(
        merge([imported, own]) if own else imported,
        calendar,
        weights,
        setup.config.optimization.min_reviews_for_optimization,
        lambda share: progress("Fitting weights", share, 1),
    )
    habits, rehearsal = imported or own, None
    if optimisation.verdict == "adopted":
        with Workspace(setup) as workspace:
            rehearsal = workspace.journal.memories.rehearse(optimisation.weights)
    return Fitted(optimisation, extract_config(habits, calendar) if habits else None, rehearsal)


def forecast_of(
    journal: Journal,
    setup: Setup,
    now: Instant,
    days: int = 365,
    seed: int = 0,
    progress: Progress = lambda *_: None,
) -> Forecast:
    calendar = setup.calendar
    cards = [card for card in journal.cards.active() if not card.suspended]
    studied = tuple(
        StudiedCard(m.stability, m.difficulty, m.last_day, m.due, calendar.day(card.first_learned))
        for card in cards
        if (m := card.memory)
    )
    return make_forecast(
        Deck(calendar.day(now), studied, len(cards) - len(studied)),
        journal.scheduler.weights,
        known_config(journal.meta, setup.vault) or SimulatorConfig(),
        setup.config,
        days=days,
        seed=seed,
        progress=lambda share: progress("Simulating", share, 1),
    )


def own_log(reviews: Reviews, calendar: Calendar) -> ReviewLog:
    return log_of_own_reviews(
        (OwnReview(r.card, r.at, r.rating, r.response_ms, r.trains) for r in reviews.since()),
        calendar,
    )


def imported_log(state: StateDir) -> ReviewLog:
    """A damaged file is set aside, upon which the inbox reads its drops again."""
    path = imports_file(state)
    try:
        return decode_log(path.read_bytes(), str(path))
    except FileNotFoundError:
        return ReviewLog()
    except DamagedStoreError as problem:
        log.warning("%s It is rebuilt from the inbox.", problem.what)
        path.replace(path.with_suffix(".damaged"))
        return ReviewLog()
