"""Finding cards through the graph."""

from collections.abc import Callable
from datetime import datetime

from msgspec import Struct

from canvas_daemon import graph
from canvas_daemon.journal.journal import Journal
from canvas_daemon.study.cards import Card
from canvas_daemon.study.days import Instant
from canvas_daemon.study.memory import Scheduler
from canvas_daemon.workers.worker import Call, Worker
from canvas_daemon.workspace.setup import Setup


class FoundRow(Struct):
    id: str
    canvas: str
    node_id: str
    front: str
    back: str | None
    recall: float | None
    """The chance of remembering it today. None until it has been rated."""
    due: datetime


def find_cards(
    journal: Journal,
    setup: Setup,
    query: str,
    limit: int,
    now: Instant,
    on_progress: Callable[[int, int], None] | None = None,
) -> list[FoundRow]:
    """The graph catches up first, so the answer is current with or without a daemon."""
    if not query.strip() or not journal.facts.last_seq():
        return []
    target = setup.graph_target()
    source = (target, setup.state.journal, setup.calendar)
    with Worker("graph") as worker:
        worker.submit(Call(f"{graph.TASKS}:sync", source, on_progress=on_progress)).result()
        ids: list[str] = worker.submit(
            Call(f"{graph.TASKS}:search", (target, query, limit))
        ).result()
    cards = {card.id: card for card in journal.cards.many(ids) if card.active}
    return [_row(cards[card], journal.scheduler, now) for card in ids if card in cards]


def _row(card: Card, scheduler: Scheduler, now: Instant) -> FoundRow:
    calendar = scheduler.calendar
    today = calendar.day(now)
    return FoundRow(
        id=card.id,
        canvas=card.file,
        node_id=card.anchor,
        front=card.face.front,
        back=card.back,
        recall=scheduler.recall(card.memory, today) if card.memory else None,
        due=calendar.local_start(card.due(calendar)),
    )
