"""One change of marks to journal entries: reviews, corrections, take-backs and typed text."""

import logging

from msgspec.structs import replace

from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.study.appearances import Appearance
from canvas_daemon.study.days import Instant
from canvas_daemon.study.facts import (
    Answer,
    Answered,
    Corrected,
    Review,
    Reviewed,
    SuspensionSet,
    TakenBack,
    Verdict,
)
from canvas_daemon.study.ids import unused_id
from canvas_daemon.study.judging import Withdrawn
from canvas_daemon.study.restores import Change

log = logging.getLogger(__name__)


def rate(
    workspace: Workspace,
    change: Change,
    at: Instant,
    response_ms: int | None,
    now: Instant,
    *,
    trains: bool = True,
) -> None:
    (before, place), judge = change, workspace.judge
    if place.marks.text != before.marks.text:
        answer = Answer(
            place.card, place.offer, place.marks.text, at, place.file, response_ms, trains
        )
        _record_text(workspace, answer, before, now)
    for signal in judge.signals(before.marks, place.marks, offered=place.offer is not None):
        history = workspace.journal.reviews.of(place.card)
        own = [review for review in history if review.offer == place.offer]
        if isinstance(signal, Withdrawn):
            fact = judge.withdraw(signal, own, at, now)
            record_review(workspace, fact)
            if isinstance(fact, TakenBack) and len(own) == 1 and place.marks.text:
                _grade_again(workspace, place.offer)
            continue
        review = replace(
            new_review(workspace, place.card, at, signal.verdict, place.offer),
            file=place.file,
            response_ms=response_ms,
            answer=_answer_rated(workspace, place, at, is_first=not own),
            trains=trains,
        )
        if not judge.is_echo(review, signal, before, history):
            record_review(workspace, judge.give(review, history, now, replaces=signal.replaces))
        if not place.offer and trains:
            _set_suspension(workspace, SuspensionSet(now, place.card, suspended=False))


def new_review(
    workspace: Workspace, card: str, at: Instant, verdict: Verdict, offer: str | None
) -> Review:
    # The same save read by two journals gets the same id, so merging them counts it once.
    review_id = unused_id(workspace.journal.reviews.get, card, at, offer)
    return Review(review_id, card, at, verdict, decided_at=at, offer=offer)


def record_review(workspace: Workspace, fact: Reviewed | Corrected | TakenBack | None) -> None:
    if fact is None:
        return
    workspace.record(fact)
    if isinstance(fact, TakenBack):
        log.info("Took back a review of card %s.", fact.card)
    elif fact.review.trains:
        review, verb = fact.review, "Corrected" if isinstance(fact, Corrected) else "Rated"
        log.info(
            "%s card %s: %s, by %s.", verb, review.card, review.rating.label, review.verdict.basis
        )


def follow_suspension(workspace: Workspace, change: Change, now: Instant) -> None:
    """Cyan on an offer suspends its card. Taking it off resumes it, as does rating its source."""
    place = change.after
    was, is_now = (workspace.judge.suspends(each.marks) for each in change)
    if place.offer and was != is_now:
        _set_suspension(workspace, SuspensionSet(now, place.card, is_now, place.offer))


def _set_suspension(workspace: Workspace, fact: SuspensionSet) -> None:
    if fact.suspended != workspace.journal.cards.is_suspended_by_colour(fact.card):
        workspace.record(fact)


def _record_text(workspace: Workspace, answer: Answer, before: Appearance, now: Instant) -> None:
    journal = workspace.journal
    known = journal.answers.get(answer.slot)
    if not answer.text:
        if known and known.text:
            journal.append(Answered(now, answer))
    elif workspace.judge.is_attempt(answer, before, known, journal.reviews.of(answer.card)):
        # Feedback keeps showing the last marking until the new text has rested.
        marking = known.marking if known and answer.offer else None
        journal.answers.put(replace(answer, marking=marking), pending=True)


def _grade_again(workspace: Workspace, offer: str | None) -> None:
    """With the colour and the score gone, the text that is left speaks for itself."""
    if offer and (answer := workspace.journal.answers.get(offer)) and answer.marking:
        workspace.journal.answers.put(answer, pending=True)


def _answer_rated(
    workspace: Workspace, place: Appearance, at: Instant, *, is_first: bool
) -> str | None:
    """Text left over from an earlier day is not what today's colour is about."""
    if not place.marks.text:
        return None
    typed_today = workspace.calendar.day(place.typed_at) == workspace.calendar.day(at)
    return place.marks.text if typed_today or (place.offer and is_first) else None
