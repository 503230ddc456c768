"""Personal FSRS weights: fitting them in a worker, adopting them, and going back."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import asdict, replace

from canvas_daemon.errors import ProblemError
from canvas_daemon.operations.background.jobs import Job
from canvas_daemon.operations.background.workers import Call, Worker
from canvas_daemon.operations.personalising.tuning_files import (
    imports_stamp,
    known_config,
    store_config,
)
from canvas_daemon.operations.replaying import Rehearsal
from canvas_daemon.operations.safekeeping import serving
from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.study.days import DAY, Instant
from canvas_daemon.study.facts import WeightsSet
from canvas_daemon.tuning.optimisation import Optimisation, explain_optimisation
from canvas_daemon.tuning.simulator_config import SimulatorConfig
from canvas_daemon.vault import layout

WEIGHTS_NOTE = f"{layout.REVIEWS}/FSRS weights.md"

# A stored format: this `WeightsSet.reason` is how a restored journal tells an undo.
_UNDO = "undo"
_LAST_RUN = "optimiser_last_run"


class Fitted(NamedTuple):
    outcome: Optimisation
    config: SimulatorConfig | None
    rehearsal: Rehearsal | None


class OptimiseResult(Optimisation, frozen=True, kw_only=True):
    adopted: bool
    message: str
    """The outcome in plain English."""


class _LastRun(NamedTuple):
    at: Instant
    reviews: int
    """How many the vault had."""
    short_by: int = 0


class Fitting:
    """One run of the optimiser: the call for a worker, and what to do with its result."""

    def __init__(self, workspace: Workspace, progress: Callable[..., None] | None = None) -> None:
        self._weights = workspace.scheduler.weights
        self._imports = imports_stamp(workspace.setup.state)
        self.call = Call(
            "canvas_daemon.operations.personalising.tuning_tasks:fit",
            (workspace.setup, self._weights),
            on_progress=progress or (lambda *_: None),
        )

    def conclude(
        self, workspace: Workspace, fitted: Fitted, now: Instant, *, asked: bool = False
    ) -> Optimisation:
        """Under the lock. Only a learner who has `asked` overrules their own undo."""
        outcome, config, rehearsal = fitted
        journal, weights = workspace.journal, workspace.scheduler.weights
        if (weights, imports_stamp(workspace.setup.state)) != (self._weights, self._imports):
            return replace(outcome, verdict="overtaken", weights=weights)
        # A handful of the vault's own reviews must not replace what an export once said.
        short_by = max(outcome.needed - outcome.reviews, 0)
        if config and (self._imports or not short_by or not known_config(workspace)):
            _write(workspace, lambda: store_config(workspace, config))
        if outcome.verdict == "adopted":
            if not asked and _is_unwanted(workspace, outcome.weights, now):
                outcome = replace(outcome, verdict="undone", weights=weights)
            else:
                why = explain_optimisation(outcome, workspace.config.language)
                change = WeightsSet(now, outcome.weights, _reason(outcome))
                _change(workspace, change, why, rehearsal)
        journal.meta.set(_LAST_RUN, _LastRun(now, journal.reviews.count(), short_by))
        return outcome


class OptimisingJob(Job):
    """Runs the optimiser by the `optimization` settings."""

    name = "optimiser"

    def next_call(self, workspace: Workspace, now: Instant) -> Call | None:
        if not workspace.config.optimization.auto_optimize or not _is_due(workspace, now):
            return None
        self._fitting = Fitting(workspace)
        return self._fitting.call

    def finish(self, workspace: Workspace, result: Fitted, now: Instant) -> None:
        self._fitting.conclude(workspace, result, now)


def optimise_now(
    workspace: Workspace, now: Instant, progress: Callable[[str, float, float], None] | None = None
) -> OptimiseResult:
    """The lock is free while the worker fits. Of two runs at once, only the first adopts."""
    with workspace.writing(now):
        fitting = Fitting(workspace, progress)
    with Worker(OptimisingJob.name) as worker:
        fitted = worker.submit(fitting.call).result()
    with workspace.writing(now):
        outcome = fitting.conclude(workspace, fitted, now, asked=True)
    message = explain_optimisation(outcome, "en").replace("**", "")
    return OptimiseResult(**asdict(outcome), adopted=outcome.verdict == "adopted", message=message)


def undo_adoption(workspace: Workspace, now: Instant) -> WeightsSet:
    """Go back to the weights before the last adoption that still stands."""
    with workspace.writing(now):
        earlier = _earlier_weights(workspace)
    rehearsal = workspace.rehearse(earlier)
    with workspace.writing(now) as journal:
        undo = WeightsSet(now, _earlier_weights(workspace), _UNDO)
        why = workspace.style.words.gettext(
            "You undid the last change, so the weights are as they were before it."
        )
        _change(workspace, undo, why, rehearsal)
        journal.meta.set(_LAST_RUN, _LastRun(now, journal.reviews.count()))
    return undo


def _earlier_weights(workspace: Workspace) -> tuple[float, ...] | None:
    standing: list[WeightsSet] = []
    for change in workspace.journal.weight_changes():
        standing = standing[:-1] if change.reason == _UNDO else [*standing, change]
    if not standing:
        raise ProblemError(
            "There is nothing to undo: the default FSRS weights are in use.",
            "`canvas-daemon optimize` fits your own.",
        )
    return standing[-2].weights if standing[:-1] else None


def _is_due(workspace: Workspace, now: Instant) -> bool:
    journal, settings = workspace.journal, workspace.config.optimization
    last = journal.meta.get(_LAST_RUN, _LastRun)
    if last and abs(now - last.at) < (DAY if last.short_by else _interval(workspace)):
        return False
    reviews = journal.reviews.count()
    if not reviews or reviews < settings.min_reviews_for_optimization:
        return False
    if last:
        return reviews >= last.reviews + max(last.short_by, 1)
    if changes := journal.weight_changes():  # A restored journal.
        at = changes[-1].at
        journal.meta.set(_LAST_RUN, _LastRun(at, reviews - journal.reviews.count(since=at)))
        return _is_due(workspace, now)
    return True


def _is_unwanted(workspace: Workspace, weights: tuple[float, ...], now: Instant) -> bool:
    """An undo holds for one interval against any weights, and for good against those undone."""
    changes = workspace.journal.weight_changes()
    if not changes or changes[-1].reason != _UNDO:
        return False
    is_recent = now - changes[-1].at < _interval(workspace)
    return is_recent or any(change.weights == weights for change in changes)


def _interval(workspace: Workspace) -> float:
    return workspace.config.optimization.optimization_interval_days * DAY


def _reason(outcome: Optimisation) -> str:
    return (
        f"log loss {outcome.fitted_loss:.4f}, down from {outcome.current_loss:.4f}, "
        f"on {outcome.held_out} held-out reviews"
    )


def _change(
    workspace: Workspace, change: WeightsSet, why: str, rehearsal: Rehearsal | None
) -> None:
    workspace.record(change, rehearsal)
    date = workspace.calendar.local(change.at).date()
    title = workspace.style.words.gettext("Your FSRS weights changed on {date}", date=date)
    weights = ", ".join(f"{weight:.4f}" for weight in workspace.scheduler.weights)
    note = f"# {title}\n\n{why}\n\n```\n{weights}\n```\n"
    _write(workspace, lambda: workspace.folder.replace(WEIGHTS_NOTE, note))


def _write(workspace: Workspace, write: Callable[[], object]) -> None:
    """Only the serving machine writes to the vault, and its pass reports a vault that is full."""
    if not serving.other_server(workspace.setup):
        with suppress(ProblemError):
            write()
