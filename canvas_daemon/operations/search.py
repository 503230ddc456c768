"""Finding cards through the graph."""

from collections.abc import Callable
from datetime import datetime

from msgspec import Struct

from canvas_daemon.operations.background import GRAPH_TASKS
from canvas_daemon.operations.background.workers import Call, Worker
from canvas_daemon.operations.reports import day_start
from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.study.cards import Card
from canvas_daemon.study.days import Instant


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
    workspace: Workspace,
    query: str,
    limit: int,
    now: Instant,
    on_progress: Callable[[int, int], None] | None = None,
) -> list[FoundRow]:
    """The graph catches up first, so the answer is current with or without a daemon."""
    if not query.strip() or not workspace.journal.last_seq():
        return []
    target = workspace.graph_target
    source = (target, workspace.setup.state.journal, workspace.calendar)
    with Worker("graph") as worker:
        worker.submit(Call(f"{GRAPH_TASKS}:sync", source, on_progress=on_progress)).result()
        ids: list[str] = worker.submit(
            Call(f"{GRAPH_TASKS}:search", (target, query, limit))
        ).result()
    cards = {card.id: card for card in workspace.journal.cards.many(ids) if card.active}
    return [_row(workspace, cards[card], now) for card in ids if card in cards]


def _row(workspace: Workspace, card: Card, now: Instant) -> FoundRow:
    today = workspace.calendar.day(now)
    return FoundRow(
        id=card.id,
        canvas=card.file,
        node_id=card.anchor,
        front=card.face.front,
        back=card.back,
        recall=workspace.scheduler.recall(card.memory, today) if card.memory else None,
        due=day_start(workspace, card.due(workspace.calendar)),
    )
