"""A review given as a score by another program, counted once however often it is sent."""

from datetime import datetime
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from canvas_daemon.errors import ProblemError
from canvas_daemon.journal.journal import Journal
from canvas_daemon.operations.intake.rating import new_review, record_review
from canvas_daemon.operations.reports import day_start
from canvas_daemon.operations.safekeeping import serving
from canvas_daemon.operations.workspace import UnknownCardError, Workspace
from canvas_daemon.study.cards import Card
from canvas_daemon.study.days import SECOND, Instant
from canvas_daemon.study.facts import Review, Reviewed, Verdict
from canvas_daemon.study.ids import digest
from canvas_daemon.study.ratings import rating_of_score

_KEYED = "key"
"""Starts the id of a review that came with a key. With the digest, this is a stored format."""
_INDEXED_TO = "keys_indexed_to"


class UnusableCardError(ProblemError):
    """The name fits several cards, or the card is dormant."""


class KeyReusedError(ProblemError):
    """An idempotency key came back with another request."""


class Completion(Struct):
    node_id: str
    card: str
    rating: int
    next_review: datetime
    interval_days: int
    stability: float
    difficulty: float


def one_card(workspace: Workspace, name: str) -> Card:
    try:
        return workspace.card(name)
    except ProblemError as problem:
        if isinstance(problem, UnknownCardError):
            raise
        raise UnusableCardError(problem.what, problem.remedy) from None


def complete(
    workspace: Workspace,
    name: str,
    score: int,
    response_ms: int | None,
    key: str | None,
    now: Instant,
) -> Completion:
    settings = workspace.config.rating
    verdict = Verdict("api", rating_of_score(score, settings.bands), score)
    if response_ms is not None:
        response_ms = min(response_ms, round(settings.max_response_seconds * SECOND))
    with workspace.writing(now) as journal, journal.transaction():
        if other := serving.other_server(workspace.setup):
            raise other
        card = one_card(workspace, name)
        review = replace(
            new_review(workspace, card.id, now, verdict, None), response_ms=response_ms
        )
        if key is not None:
            review = replace(review, id=_KEYED + digest(key, size=12))
            if first := _first_given(journal, review.id):
                if _request(first) != _request(review):
                    raise KeyReusedError(
                        "This idempotency key was used for a different review.",
                        "Give each review a key of its own, such as a UUID.",
                    )
                return _outcome(workspace, name, first)
        if not card.active:
            raise UnusableCardError(
                f"The card {card.id} is dormant: it is on no study canvas.",
                "Put its node back, and it returns with its history.",
            )
        record_review(workspace, Reviewed(now, review))
        return _outcome(workspace, name, review)


def _request(review: Review) -> tuple[str, int | None, int | None]:
    return review.card, review.verdict.score, review.response_ms


def _first_given(journal: Journal, review_id: str) -> Review | None:
    """From the facts, which outlast `undo` and a restore, through an index kept up with them."""
    for entry in journal.entries(after=journal.meta.get(_INDEXED_TO, int) or 0):
        if isinstance(entry.fact, Reviewed) and entry.fact.review.id.startswith(_KEYED):
            journal.meta.set(entry.fact.review.id, entry.fact.review)
    journal.meta.set(_INDEXED_TO, journal.last_seq())
    return journal.meta.get(review_id, Review)


def _outcome(workspace: Workspace, name: str, review: Review) -> Completion:
    """As this review left the card, so that a retry gets the answer that it missed."""
    history = workspace.journal.reviews.of(review.card)
    earlier = takewhile(lambda each: each.id != review.id and each.at <= review.at, history)
    before = workspace.scheduler.replay(review.card, ((each.at, each.rating) for each in earlier))
    memory = workspace.scheduler.after(review.card, before, review.rating, review.at)
    return Completion(
        node_id=name,
        card=review.card,
        rating=review.rating.value,
        next_review=day_start(workspace, memory.due),
        interval_days=memory.due - memory.last_day,
        stability=memory.stability,
        difficulty=memory.difficulty,
    )
