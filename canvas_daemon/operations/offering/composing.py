"""Cards to a review canvas in the journal's outbox."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import count

from canvas_daemon.formats.canvas.reading import meaning, parse_canvas
from canvas_daemon.formats.canvas.writing import dump_canvas
from canvas_daemon.operations.learner import seconds_for
from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.study.days import Day, Instant
from canvas_daemon.study.facts import Offer, Published
from canvas_daemon.study.ids import digest
from canvas_daemon.study.triggers import CRAM, Want
from canvas_daemon.surfaces.canvas.feedback import Outcome, feedback_note
from canvas_daemon.surfaces.canvas.legend import Load
from canvas_daemon.surfaces.canvas.review_canvas import Item, review_canvas
from canvas_daemon.vault import layout

_MOST_PER_CANVAS = 1000  # More would be beyond Obsidian, and near what we refuse to read.


def load_of(workspace: Workspace, wants: Sequence[Want], day: Day) -> Load:
    return Load(len(wants), sum(seconds_for(workspace, wants, day)))


def intend(
    workspace: Workspace, wants: Sequence[Want], legend: str, trigger: int, day: Day, now: Instant
) -> None:
    """Record the offers and the canvas's bytes. Whatever happens next, it is written once."""
    for start in range(0, len(wants), _MOST_PER_CANVAS):
        _intend_one(workspace, wants[start : start + _MOST_PER_CANVAS], legend, trigger, day, now)


def _intend_one(
    workspace: Workspace, wants: Sequence[Want], legend: str, trigger: int, day: Day, now: Instant
) -> None:
    journal, scheduler, language = workspace.journal, workspace.scheduler, workspace.config.language
    studied_at = max(now, workspace.calendar.start(day))
    name = _free_name(workspace, trigger, studied_at)
    items = [
        Item(
            digest(name, want.card.id, size=6),
            want,
            scheduler.intervals(want.card.id, want.card.memory, studied_at),
        )
        for want in wants
    ]
    note = layout.feedback_note(name)
    data = dump_canvas(review_canvas(items, legend, note, workspace.style))
    offers = tuple(Offer(item.key, item.want.card.id, item.want.card.is_new) for item in items)
    journal.append(
        Published(now, name, trigger, day, meaning(parse_canvas(data)), offers, language)
    )
    blank = feedback_note([Outcome(want.card) for want in wants], language, workspace.style)
    journal.offers.intend(note, blank.encode(), now)
    journal.offers.intend(layout.review_canvas(name), data, now)


def _free_name(workspace: Workspace, trigger: int, at: Instant) -> str:
    kind = "cram" if trigger == CRAM else f"trigger_{trigger}"
    times = (workspace.calendar.local(at) + timedelta(seconds=later) for later in count())
    return next(
        name
        for name in (f"review_{kind}_{time:%Y%m%d_%H%M%S}" for time in times)
        if not workspace.journal.offers.published(name)
        and not (workspace.vault / layout.review_canvas(name)).exists()
    )
