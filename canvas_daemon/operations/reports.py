"""What the commands and the API show. Reading only; times are in the learner's zone."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from canvas_daemon.operations.background.graph_job import graph_lag
from canvas_daemon.operations.offering.timetable import owed_firing
from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.study.cards import Card
from canvas_daemon.study.days import Day, Instant
from canvas_daemon.study.facts import Basis, Review
from canvas_daemon.study.triggers import next_slot, wanted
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


class ProblemRow(Struct):
    subject: str
    what: str
    remedy: str
    since: datetime


class Status(Struct):
    vault: str
    state_dir: str
    config: str | None
    canvases: int
    cards: int
    dormant_cards: int
    reviews: int
    reviews_today: int
    offered_today: int
    answered_today: int
    graded: int
    overruled: int
    answers_to_grade: int
    next_firing: datetime
    graph_backend: str
    graph_lag: int
    problems: list[ProblemRow]


def card_row(workspace: Workspace, card: Card) -> CardRow:
    memory = card.memory
    return CardRow(
        id=card.id,
        canvas=card.file,
        node_id=card.anchor,
        front=card.face.front,
        back=card.back,
        due=day_start(workspace, card.due(workspace.calendar)),
        stability=memory.stability if memory else None,
        difficulty=memory.difficulty if memory else None,
        reps=memory.reps if memory else 0,
        lapses=memory.lapses if memory else 0,
        suspended=card.suspended,
    )


def review_row(workspace: Workspace, review: Review) -> ReviewRow:
    return ReviewRow(
        card=review.card,
        at=workspace.calendar.local(review.at),
        rating=review.rating.value,
        source=review.verdict.basis,
        score=review.verdict.score,
        response_ms=review.response_ms,
        canvas=review.file,
        answer=review.answer,
    )


def history(
    workspace: Workspace, card: str | None, days: int | None, now: Instant
) -> list[ReviewRow]:
    """`days` counts study days, today among them."""
    calendar, reviews = workspace.calendar, workspace.journal.reviews
    start = None if days is None else calendar.start(max(calendar.day(now) - days + 1, 2))
    found: Sequence[Review] = reviews.of(workspace.card(card).id) if card else reviews.since(start)
    return [review_row(workspace, r) for r in found if start is None or r.at >= start]


def due(workspace: Workspace, now: Instant) -> list[DueRow]:
    """All that the triggers want today, whether or not the limits leave room for it."""
    calendar = workspace.calendar
    today = calendar.day(now)
    cards = [card for card in workspace.journal.cards.active() if not card.suspended]
    wants = wanted(cards, workspace.config.triggers, calendar, today, calendar.start(today + 1))
    offered_in = {
        offer.card: layout.review_canvas(published.name)
        for published in workspace.journal.offers.published_for(today)
        for offer in published.offers
    }
    return [
        DueRow(
            id=card.id,
            canvas=card.file,
            node_id=card.anchor,
            front=card.face.front,
            trigger=trigger,
            due=day_start(workspace, day),
            review_canvas=offered_in.get(card.id),
        )
        for card, trigger, day, *_ in wants
    ]


def status(workspace: Workspace, now: Instant) -> Status:
    journal, calendar, setup = workspace.journal, workspace.calendar, workspace.setup
    today = calendar.day(now)
    cards, dormant, canvases = journal.cards.counts()
    graded, overruled = journal.reviews.graded_and_overruled()
    published = journal.offers.published_for(today)
    owed = owed_firing(workspace, now)
    slot = owed.slot if owed else next_slot(workspace.config.triggers, calendar, now)
    return Status(
        vault=str(setup.vault),
        state_dir=str(setup.state.path),
        config=str(setup.config_file) if setup.config_file.exists() else None,
        canvases=canvases,
        cards=cards,
        dormant_cards=dormant,
        reviews=journal.reviews.count(),
        reviews_today=journal.reviews.count(since=calendar.start(today)),
        offered_today=len({offer.card for each in published for offer in each.offers}),
        answered_today=len({r.card for each in published for r in journal.reviews.answering(each)}),
        graded=graded,
        overruled=overruled,
        answers_to_grade=len(journal.answers.pending()),
        next_firing=calendar.local(slot.at),
        graph_backend=workspace.config.graph.backend,
        graph_lag=graph_lag(workspace),
        problems=[
            ProblemRow(subject, what, remedy, calendar.local(since))
            for subject, what, remedy, since in journal.problems.all()
        ],
    )


def day_start(workspace: Workspace, day: Day) -> datetime:
    return workspace.calendar.local(workspace.calendar.start(day))
