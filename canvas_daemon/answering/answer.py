"""The one door: every response, from any source, surface, grader or command, comes through here."""

import logging
from collections.abc import Sequence

from msgspec.structs import replace

from canvas_daemon.journal.journal import Journal
from canvas_daemon.study.answering import Decision, Judge
from canvas_daemon.study.days import Instant
from canvas_daemon.study.facts import (
    Answered,
    Corrected,
    Review,
    Reviewed,
    SuspensionSet,
    TakenBack,
    TypedAnswer,
)
from canvas_daemon.study.ids import unused_id
from canvas_daemon.study.responses import Rated, Response, Submitted, Suspended, Typed, Withdrawn

log = logging.getLogger(__name__)


def answer(journal: Journal, judge: Judge, response: Response, now: Instant) -> Decision:
    """Record what a response comes to. Returns the change to the card's reviews, if any."""
    history = journal.reviews.of(response.card)
    gesture = response.gesture
    if isinstance(gesture, Submitted):
        latest = journal.offers.latest_of(response.card, until=judge.calendar.day(response.at))
        if latest and judge.is_open(*latest, history):
            response = response._replace(offer=latest[0])
    if judge.is_shut_out(response, history):
        return None
    if decision := judge.decide(response, _review_id(journal, response), history, now):
        journal.append(decision)
        _log(decision)
    match gesture:
        case Typed():
            _keep_text(journal, judge, response, history, now)
        case Suspended():
            _suspend(journal, SuspensionSet(now, response.card, gesture.suspended, response.offer))
        case Rated() if response.copy and not response.offer and response.trains:
            # Rating a card in its source is studying it again.
            _suspend(journal, SuspensionSet(now, response.card, suspended=False))
        case Withdrawn() if isinstance(decision, TakenBack) and response.copy and response.text:
            _grade_again(journal, response, history)
    return decision


def _review_id(journal: Journal, response: Response) -> str:
    if isinstance(response.gesture, Submitted) and response.gesture.review_id:
        return response.gesture.review_id
    # The same save read by two journals gets the same id, so merging them counts it once.
    return unused_id(journal.reviews.get, response.card, response.at, response.offer)


def _keep_text(
    journal: Journal, judge: Judge, response: Response, history: Sequence[Review], now: Instant
) -> None:
    card, at, _, offer, file, text, response_ms, trains, _ = response
    typed = TypedAnswer(card, offer, text, at, file or "", response_ms, trains)
    known = journal.answers.get(typed.slot)
    if not text:
        if known and known.text:
            journal.append(Answered(now, typed))
    elif judge.is_attempt(typed, known, history):
        # Feedback keeps showing the last assessment until the new text has rested.
        last = known.assessment if known and offer else None
        journal.answers.put(replace(typed, assessment=last), pending=True)


def _grade_again(journal: Journal, response: Response, history: Sequence[Review]) -> None:
    """With the offer's only review taken back, the text that is left speaks for itself."""
    was_only = sum(review.offer == response.offer for review in history) == 1
    typed = journal.answers.get(response.offer) if response.offer and was_only else None
    if typed and typed.assessment:
        journal.answers.put(typed, pending=True)


def _suspend(journal: Journal, fact: SuspensionSet) -> None:
    if fact.suspended != journal.cards.is_suspended_by_response(fact.card):
        journal.append(fact)


def _log(fact: Reviewed | Corrected | TakenBack) -> None:
    if isinstance(fact, TakenBack):
        log.info("Took back a review of card %s.", fact.card)
    elif (review := fact.review).trains:
        verb = "Corrected" if isinstance(fact, Corrected) else "Rated"
        log.info(
            "%s card %s: %s, by %s.", verb, review.card, review.rating.label, review.verdict.basis
        )
