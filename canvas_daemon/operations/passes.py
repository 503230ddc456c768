"""The pass: scan, rate, grade, fire, publish. `run` and `once` share this one path."""

import logging
from collections.abc import Callable, Collection
from contextlib import suppress

from canvas_daemon.errors import ProblemError
from canvas_daemon.operations.background.jobs import Jobs
from canvas_daemon.operations.intake.homes import record_rewording
from canvas_daemon.operations.intake.marking import grade_rested
from canvas_daemon.operations.intake.scanning import scan
from canvas_daemon.operations.offering import publishing
from canvas_daemon.operations.offering.firing import FiringJob
from canvas_daemon.operations.offering.timetable import owed_firing
from canvas_daemon.operations.pages.maps import Maps
from canvas_daemon.operations.pages.refreshing import write_page
from canvas_daemon.operations.safekeeping import serving
from canvas_daemon.operations.safekeeping.backing_up import back_up
from canvas_daemon.operations.safekeeping.restoring import catch_up_with_backup
from canvas_daemon.operations.workspace import DamagedJournalError, Workspace
from canvas_daemon.study.days import Instant
from canvas_daemon.vault import layout

log = logging.getLogger(__name__)

NOTHING: Collection[str] = ()
"""Hints for a pass that only collects the workers' results and does what time has made due."""

WRITING = "writing"
"""The subject of the problem that `Reviews/` cannot be written."""


def run_pass(
    workspace: Workspace,
    jobs: Jobs,
    now: Instant,
    hints: Collection[str] | None = None,
    between_steps: Callable[[], None] = lambda: None,
) -> list[str]:
    """Look at the hinted files, or at everything. Returns the review canvases that it published.

    A ProblemError means that nothing could be done. Lesser troubles are left for `status`.
    `between_steps` lets a daemon read fresh saves, so that none waits for all of a long pass.
    """
    try:
        if hints is None:
            catch_up_with_backup(workspace, now)
        return _one_pass(workspace, jobs, now, hints, between_steps)
    except DamagedJournalError as problem:
        log.warning("%s", problem.what)
        return _one_pass(workspace, jobs, now, None, between_steps)


def open_journal(workspace: Workspace, now: Instant) -> int:
    """Create or restore it if need be. Returns the number of its last fact."""
    with suppress(DamagedJournalError), workspace.writing(now) as journal:
        return journal.last_seq()
    return workspace.journal.last_seq()


def run_to_completion(workspace: Workspace, jobs: Jobs, clock: Callable[[], Instant]) -> list[str]:
    """One whole pass, and then whatever its workers bring back."""
    published = run_pass(workspace, jobs, clock())
    while jobs.wait():
        published += run_pass(workspace, jobs, clock(), NOTHING)
    published += leave_in_order(workspace, clock())
    maps, maps_remain = Maps(), True
    while maps_remain:
        with workspace.writing(clock()):  # Taken anew for each slice, to let a daemon in.
            maps_remain = maps.write_some(workspace, clock())
    return published


def leave_in_order(workspace: Workspace, now: Instant) -> list[str]:
    """Before a process exits: bring `Reviews/` and its backup level with the journal."""
    with workspace.writing(now):
        if serving.other_server(workspace.setup):
            return []
        record_rewording(workspace.journal)
        published = _write_out(workspace, now, backup=True)
        if not workspace.journal.problems.has(WRITING):
            write_page(workspace, now)
        return published


def _one_pass(
    workspace: Workspace,
    jobs: Jobs,
    now: Instant,
    hints: Collection[str] | None,
    between_steps: Callable[[], None],
) -> list[str]:
    with workspace.writing(now) as journal:
        # A firing must see all of the vault, and so must a journal that has just been rebuilt.
        whole = hints is None or journal.meta.get("read_by", str) is None
        whole = whole or (owed_firing(workspace, now) is not None and not jobs.is_busy(FiringJob))
        standing_by = journal.problems.has("serving")
        if whole or standing_by or layout.ABOUT in (hints or ()):
            if other := serving.other_server(workspace.setup):
                journal.problems.report("serving", other, now)
                raise other
            journal.problems.clear("serving")
        scan(workspace, now, None if whole else hints)
        if whole:
            record_rewording(workspace.journal)
        grade_rested(workspace, now)
        between_steps()
        jobs.collect(workspace, now)
        jobs.start(workspace, now, before_each=between_steps)
        between_steps()
        return _write_out(workspace, now, backup=whole)


def _write_out(workspace: Workspace, now: Instant, *, backup: bool) -> list[str]:
    """A vault that cannot be written is reported, and tried again at every pass."""
    journal, published = workspace.journal, []
    backup = backup or journal.problems.has(WRITING)
    try:
        if backup:
            serving.claim(workspace.setup)
            publishing.furnish(workspace)
        # The backup goes first: a canvas is useless to a restored journal that lacks its offers.
        if backup or journal.offers.intended():
            back_up(workspace, now)
        published = publishing.write_intended(workspace)
        publishing.write_feedback(workspace)
        journal.problems.clear(WRITING)
    except ProblemError as problem:
        journal.problems.report(WRITING, problem, now)
    return published
