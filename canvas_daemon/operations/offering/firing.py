"""Firing the triggers: choose cards, record the intent to publish, then write the canvases."""

import logging

from canvas_daemon.errors import ProblemError
from canvas_daemon.operations.background.jobs import Job
from canvas_daemon.operations.background.workers import Call
from canvas_daemon.operations.offering import choosing, planning
from canvas_daemon.operations.offering.archiving import archive
from canvas_daemon.operations.offering.choosing import Choice
from canvas_daemon.operations.offering.composing import intend, load_of
from canvas_daemon.operations.offering.timetable import Firing, owed_firing
from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.study.arranging import arranged
from canvas_daemon.study.days import Instant
from canvas_daemon.study.facts import Fired
from canvas_daemon.study.triggers import ADAPTIVE, AHEAD
from canvas_daemon.surfaces.canvas.legend import legend, trigger_title

log = logging.getLogger(__name__)

_CHOOSING_SECONDS = 120
_MOST_CARDS_ON_THE_SPOT = 2000  # Going through more would keep a save waiting.


class FiringJob(Job):
    """Fires on the spot unless the vault is large, or the planner or the graph has a say."""

    name = "firing"

    def next_call(self, workspace: Workspace, now: Instant) -> Call | None:
        while firing := owed_firing(workspace, now):
            is_large = workspace.journal.cards.counts()[0] > _MOST_CARDS_ON_THE_SPOT
            choice = None if is_large else _without_a_worker(workspace, firing)
            if not choice or choice.was_full or choice.graph_unavailable:
                self._firing = firing
                function = "canvas_daemon.operations.offering.choosing:choose_in_worker"
                return Call(function, (workspace.setup, firing), _CHOOSING_SECONDS)
            workspace.journal.problems.clear(self.name)
            fire(workspace, firing, choice, now)
        return None

    def finish(self, workspace: Workspace, result: Choice, now: Instant) -> None:
        owed = owed_firing(workspace, now)
        if owed and owed.slot == self._firing.slot:  # Another process may have fired meanwhile.
            cards = {c.id: c for c in workspace.journal.cards.many(w.card.id for w in result.wants)}
            unchanged = [want for want in result.wants if cards.get(want.card.id) == want.card]
            fire(workspace, self._firing, result._replace(wants=unchanged), now)

    def fall_back(self, workspace: Workspace, problem: ProblemError, now: Instant) -> bool:
        self.finish(workspace, _without_a_worker(workspace, self._firing), now)
        return True


def _without_a_worker(workspace: Workspace, firing: Firing) -> Choice:
    choice = choosing.choose_simply(workspace, firing, choosing.offerable(workspace, firing))
    return choice._replace(graph_unavailable=bool(choosing.misses_to_explore(workspace, firing)))


def fire(workspace: Workspace, firing: Firing, choice: Choice, now: Instant) -> None:
    journal, words = workspace.journal, workspace.style.words
    whole_day = load_of(workspace, choice.wants, firing.day)
    with journal.transaction():
        journal.append(Fired(now, firing.slot.day, firing.slot.clock))
        for trigger in sorted({want.trigger for want in choice.wants}):
            wants = [want for want in choice.wants if want.trigger == trigger]
            text = legend(
                trigger_title(trigger, workspace.config.triggers, words),
                firing.day,
                words,
                here=load_of(workspace, wants, firing.day),
                whole_day=whole_day,
                waiting=choice.waiting,
                day_is_full=choice.was_full,
                graph_unavailable=choice.graph_unavailable and trigger == ADAPTIVE,
            )
            intend(workspace, arranged(wants), text, trigger, firing.day, now)
        _note_planning(workspace, choice, now)
    log.info("Fired: %d cards offered, %d put off.", len(choice.wants), choice.waiting)
    try:
        if firing.slot.clock != AHEAD:
            archive(workspace, firing.day, now)
    except ProblemError as problem:
        log.warning("%s", problem)  # Old canvases in the way must not hold up new ones.


def _note_planning(workspace: Workspace, choice: Choice, now: Instant) -> None:
    journal = workspace.journal
    if choice.was_full:
        journal.meta.set(planning.DAY_WAS_FULL, True)
    if choice.planner_warning:
        remedy = "The daemon does that by itself, and this then goes away."
        journal.problems.report("planner", ProblemError(choice.planner_warning, remedy), now)
        planning.retrain(workspace)
    else:
        journal.problems.clear("planner")
