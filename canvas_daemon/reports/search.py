"""Finding cards through the graph."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from canvas_daemon.journal.journal import Journal
from canvas_daemon.reports.lists import NamedCard, names_of
from canvas_daemon.study.cards import Card
from canvas_daemon.study.days import Instant
from canvas_daemon.study.memory import Scheduler
from canvas_daemon.workers.worker import Call, Worker
from canvas_daemon.workspace.setup import Setup


@dataclass
class FoundRow(NamedCard):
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
    on_progress: Callable[[int, int], None],
) -> list[FoundRow]:
    """The graph catches up first, so the answer is current with or without a daemon."""
    if not query.strip() or not journal.facts.last_seq():
        return []
    target = setup.graph_target()
    source = (target, setup.state.journal, setup.calendar)
    with Worker("graph") as worker:
        worker.submit(
            Call("canvas_daemon.graph.tasks:sync", source, on_progress=on_progress)
        ).result()
        ids: list[str] = worker.submit(
            Call("canvas_daemon.graph.tasks:search", (target, query, limit))
        ).result()
    cards = {card.id: card for card in journal.cards.many(ids) if card.active}
    return [_row(cards[card], journal.scheduler, now) for card in ids if card in cards]


def _row(card: Card, scheduler: Scheduler, now: Instant) -> FoundRow:
    calendar = scheduler.calendar
    return FoundRow(
        *names_of(card),
        back=card.back,
        recall=scheduler.recall(card.memory, calendar.day(now)) if card.memory else None,
        due=calendar.local_start(card.due(calendar)),
    )
