"""Which firing is owed, by the journal and the clock."""

from typing import NamedTuple

from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.study.days import Day, Instant
from canvas_daemon.study.facts import Fired
from canvas_daemon.study.triggers import AHEAD, Slot, is_ahead_owed, next_slot, owed_slot

_REMEMBERED_DAYS = 3


class Firing(NamedTuple):
    slot: Slot
    day: Day
    """The study day that it is for."""
    before: Instant
    """When the next firing is."""
    now: Instant


def owed_firing(workspace: Workspace, now: Instant) -> Firing | None:
    """Today's, or else tomorrow's if `triggers.ahead_at` has passed."""
    if firing := owed_today(workspace, now):
        return firing
    if is_ahead_owed(workspace.config.triggers, workspace.calendar, _recent(workspace, now), now):
        return firing_ahead(workspace, workspace.calendar.day(now) + 1, now)
    return None


def owed_today(workspace: Workspace, now: Instant) -> Firing | None:
    triggers, calendar = workspace.config.triggers, workspace.calendar
    slot = owed_slot(triggers, calendar, _recent(workspace, now), now)
    return slot and Firing(slot, calendar.day(now), next_slot(triggers, calendar, now).at, now)


def firing_ahead(workspace: Workspace, day: Day, now: Instant) -> Firing:
    start = workspace.calendar.start
    return Firing(Slot(start(day), day, AHEAD), day, start(day + 1), now)


def _recent(workspace: Workspace, now: Instant) -> list[Fired]:
    return workspace.journal.offers.firings_since(workspace.calendar.day(now) - _REMEMBERED_DAYS)
