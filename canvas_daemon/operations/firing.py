"""Firing the triggers: choose cards, record the intent to publish, then write the canvases."""

import logging
from collections.abc import Sequence
from datetime import timedelta
from itertools import count

from canvas_daemon.canvas.reading import meaning, parse_canvas
from canvas_daemon.canvas.writing import dump_canvas
from canvas_daemon.errors import ProblemError
from canvas_daemon.operations import choosing, planning
from canvas_daemon.operations.archiving import archive
from canvas_daemon.operations.choosing import Choice, Firing
from canvas_daemon.operations.jobs import Job
from canvas_daemon.operations.workers import Call
from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.review.feedback import Outcome, feedback_note
from canvas_daemon.review.legend import Load, legend, trigger_title
from canvas_daemon.review.review_canvas import Item, review_canvas
from canvas_daemon.study.arranging import arranged
from canvas_daemon.study.days import Day, Instant
from canvas_daemon.study.facts import Fired, Offer, Published
from canvas_daemon.study.ids import digest
from canvas_daemon.study.triggers import ADAPTIVE, Want, next_slot, owed_slot
from canvas_daemon.vault import layout

log = logging.getLogger(__name__)

_CHOOSING_SECONDS = 120
_REMEMBERED_DAYS = 3


def owed_firing(workspace: Workspace, now: Instant) -> Firing | None:
    triggers, calendar = workspace.config.triggers, workspace.calendar
    today = calendar.day(now)
    recent = workspace.journal.offers.firings_since(today - _REMEMBERED_DAYS)
    slot = owed_slot(triggers, calendar, recent, now)
    return slot and Firing(slot, today, next_slot(triggers, calendar, now).at, now)


class FiringJob(Job):
    """Fires on the spot unless the planner or the graph has a say."""

    name = "firing"

    def next_call(self, workspace: Workspace, now: Instant) -> Call | None:
        firing = owed_firing(workspace, now)
        if firing is None:
            return None
        choice = choosing.choose_simply(workspace, firing, choosing.wants_of(workspace, firing))
        needs_graph = bool(choosing.misses_to_explore(workspace, firing))
        if not choice.was_full and not needs_graph:
            workspace.journal.problems.clear(self.name)
            fire(workspace, firing, choice, now)
            return None
        self._firing, self._stand_in = firing, choice._replace(graph_unavailable=needs_graph)
        arguments = (workspace.setup, firing)
        return Call(
            "canvas_daemon.operations.choosing:choose_in_worker", arguments, _CHOOSING_SECONDS
        )

    def finish(self, workspace: Workspace, result: Choice, now: Instant) -> None:
        owed = owed_firing(workspace, now)
        if owed and owed.slot == self._firing.slot:  # Another process may have fired meanwhile.
            cards = {c.id: c for c in workspace.journal.cards.many(w.card.id for w in result.wants)}
            unchanged = [want for want in result.wants if cards.get(want.card.id) == want.card]
            fire(workspace, self._firing, result._replace(wants=unchanged), now)

    def fall_back(self, workspace: Workspace, problem: ProblemError, now: Instant) -> bool:
        if owed_firing(workspace, now) and hasattr(self, "_firing"):
            self.finish(workspace, self._stand_in, now)
        return owed_firing(workspace, now) is None


def fire(workspace: Workspace, firing: Firing, choice: Choice, now: Instant) -> None:
    journal, words = workspace.journal, workspace.style.words
    whole_day = _load(workspace, choice.wants, firing.day)
    with journal.transaction():
        journal.append(Fired(now, firing.slot.day, firing.slot.clock))
        for trigger in sorted({want.trigger for want in choice.wants}):
            wants = [want for want in choice.wants if want.trigger == trigger]
            text = legend(
                trigger_title(trigger, workspace.config.triggers, words),
                firing.day,
                words,
                here=_load(workspace, wants, firing.day),
                whole_day=whole_day,
                waiting=choice.waiting,
                graph_unavailable=choice.graph_unavailable and trigger == ADAPTIVE,
            )
            intend(workspace, arranged(wants), text, trigger, firing.day, now)
        _note_planning(workspace, choice, now)
    log.info("Fired: %d cards offered, %d put off.", len(choice.wants), choice.waiting)
    try:
        archive(workspace, workspace.calendar.day(now), now)
    except ProblemError as problem:
        log.warning("%s", problem)  # Old canvases in the way must not hold up new ones.


def intend(
    workspace: Workspace,
    wants: Sequence[Want],
    legend_text: str,
    trigger: int,
    day: Day,
    now: Instant,
) -> Published:
    """Record a review canvas and its bytes. Whatever happens next, it is written exactly once."""
    journal = workspace.journal
    name = _free_name(workspace, trigger, day, now)
    at = max(now, workspace.calendar.start(day))
    items = [
        Item(
            digest(name, want.card.id, size=6),
            want,
            workspace.scheduler.intervals(want.card.id, want.card.memory, at),
        )
        for want in wants
    ]
    note = layout.feedback_note(name)
    data = dump_canvas(review_canvas(items, legend_text, note, workspace.style))
    offers = tuple(Offer(item.key, item.want.card.id, item.want.card.is_new) for item in items)
    published = Published(
        now, name, trigger, day, meaning(parse_canvas(data)), offers, workspace.config.language
    )
    journal.append(published)
    blank = feedback_note(
        [Outcome(want.card) for want in wants], published.language, workspace.style
    )
    journal.offers.intend(note, blank.encode(), now)
    journal.offers.intend(layout.review_canvas(name), data, now)
    return published


def _free_name(workspace: Workspace, trigger: int, day: Day, now: Instant) -> str:
    start = workspace.calendar.local(max(now, workspace.calendar.start(day)))
    names = (
        f"review_trigger_{trigger}_{start + timedelta(seconds=n):%Y%m%d_%H%M%S}" for n in count()
    )
    return next(
        name
        for name in names
        if not workspace.journal.offers.published(name)
        and not (workspace.vault / layout.review_canvas(name)).exists()
    )


def _load(workspace: Workspace, wants: Sequence[Want], day: Day) -> Load:
    return Load(len(wants), sum(choosing.seconds_for(workspace, wants, day)))


def _note_planning(workspace: Workspace, choice: Choice, now: Instant) -> None:
    journal = workspace.journal
    if choice.was_full:
        journal.meta.set(planning.DAY_WAS_FULL, True)
    if choice.planner_warning:
        remedy = "It is being trained again; `canvas-daemon planner train` does that by hand."
        journal.problems.report("planner", ProblemError(choice.planner_warning, remedy), now)
        planning.retrain(workspace)
    else:
        journal.problems.clear("planner")
