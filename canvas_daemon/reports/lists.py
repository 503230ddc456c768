"""Cards, reviews and what is due."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from canvas_daemon.config.schema import Triggers
from canvas_daemon.journal.journal import Journal
from canvas_daemon.study.cards import Card
from canvas_daemon.study.days import Calendar, Instant
from canvas_daemon.study.facts import Basis, Review
from canvas_daemon.study.triggers import wanted
from canvas_daemon.vault import layout


class CardRow(Struct):
    id: str
    canvas: str
    node_id: str
    front: str
    back: str | None
    due: datetime
    stability: float | None
    difficulty: float | None
    reps: int
    lapses: int
    suspended: bool


class ReviewRow(Struct):
    card: str
    at: datetime
    rating: int
    source: Basis
    score: int | None
    response_ms: int | None
    canvas: str | None
    answer: str | None


class DueRow(Struct):
    id: str
    canvas: str
    node_id: str
    front: str
    trigger: int
    due: datetime
    review_canvas: str | None
    """Where it has been offered today, if it has."""


def card_row(card: Card, calendar: Calendar) -> CardRow:
    memory = card.memory
    return CardRow(
        id=card.id,
        canvas=card.file,
        node_id=card.anchor,
        front=card.face.front,
        back=card.back,
        due=calendar.local_start(card.due(calendar)),
        stability=memory.stability if memory else None,
        difficulty=memory.difficulty if memory else None,
        reps=memory.reps if memory else 0,
        lapses=memory.lapses if memory else 0,
        suspended=card.suspended,
    )


def review_row(review: Review, calendar: Calendar) -> ReviewRow:
    return ReviewRow(
        card=review.card,
        at=calendar.local(review.at),
        rating=review.rating.value,
        source=review.verdict.basis,
        score=review.verdict.score,
        response_ms=review.response_ms,
        canvas=review.file,
        answer=review.answer,
    )


def history(journal: Journal, card: str | None, days: int | None, now: Instant) -> list[ReviewRow]:
    """`days` counts study days, today among them."""
    calendar, reviews = journal.scheduler.calendar, journal.reviews
    start = None if days is None else calendar.start(max(calendar.day(now) - days + 1, 2))
    found: Sequence[Review] = (
        reviews.of(journal.cards.one_named(card).id) if card else reviews.since(start)
    )
    return [review_row(r, calendar) for r in found if start is None or r.at >= start]


def due(journal: Journal, triggers: Triggers, now: Instant) -> list[DueRow]:
    """All that the triggers want today, whether or not the limits leave room for it."""
    calendar = journal.scheduler.calendar
    today = calendar.day(now)
    cards = [card for card in journal.cards.active() if not card.suspended]
    wants = wanted(cards, triggers, calendar, today, calendar.start(today + 1))
    offered_in = {
        offer.card: layout.review_canvas(published.name)
        for published in journal.offers.published_for(today)
        for offer in published.offers
    }
    return [
        DueRow(
            id=card.id,
            canvas=card.file,
            node_id=card.anchor,
            front=card.face.front,
            trigger=trigger,
            due=calendar.local_start(day),
            review_canvas=offered_in.get(card.id),
        )
        for card, trigger, day, *_ in wants
    ]
