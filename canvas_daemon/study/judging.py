"""Changes to reviews: whether a verdict adds a review, corrects one or takes one back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from canvas_daemon.config.schema import Bands
from canvas_daemon.formats.canvas.model import CYAN, PURPLE, YELLOW
from canvas_daemon.formats.markdown import without_links
from canvas_daemon.study.appearances import AS_PUBLISHED, Appearance, Marks
from canvas_daemon.study.days import DAY, Calendar, Instant
from canvas_daemon.study.facts import (
    Answer,
    Basis,
    Corrected,
    Review,
    Reviewed,
    TakenBack,
    Verdict,
)
from canvas_daemon.study.ratings import Rating, rating_of_score

_STRENGTH = {"grader": 0, "score": 1, "colour": 2}


class Given(NamedTuple):
    verdict: Verdict
    replaces: bool = False
    """The question's colour gave way to the answer's, or the reverse: one answer, not two."""
    after_clearing: bool = False


class Withdrawn(NamedTuple):
    source: Basis
    at_any_time: bool


@dataclass(frozen=True)
class Judge:
    calendar: Calendar
    colours: Mapping[str, Rating]
    bands: Bands
    correction_ms: int

    def signals(self, old: Marks, new: Marks, *, offered: bool) -> list[Given | Withdrawn]:
        """What a change of marks says, apart from typed text, in the order in which to act."""
        signals: list[Given | Withdrawn] = []
        if new.score is not None and new.score != old.score:
            verdict = Verdict("score", rating_of_score(new.score, self.bands), new.score)
            signals.append(Given(verdict))
        was, now = self._colour(old), self._colour(new)
        if now and now != was:
            replaces = bool(was) and (old.mark == was) != (new.mark == now)
            cleared = not was and not _coloured_as_published(old)
            signals.append(Given(Verdict("colour", self.colours[now]), replaces, cleared))
        elif _coloured_as_published(new) and not _coloured_as_published(old):
            signals.append(Withdrawn("colour", at_any_time=True))
        elif was and not now and not (offered and self.suspends(new)):
            signals.append(Withdrawn("colour", at_any_time=False))
        # On a study canvas, wiping an answer makes room for the next one and takes nothing back.
        if offered and new.score is None and old.score is not None:
            signals.append(Withdrawn("score", at_any_time=True))
        if offered and old.text and not new.text:
            signals.append(Withdrawn("grader", at_any_time=True))
        return signals

    def suspends(self, marks: Marks) -> bool:
        """Cyan on either node of an offer, unless cyan has been made a rating."""
        return CYAN not in self.colours and CYAN in (marks.mark, marks.front_mark)

    def _colour(self, marks: Marks) -> str:
        if marks.mark in self.colours:
            return marks.mark
        counts = marks.front_mark != PURPLE and marks.front_mark in self.colours
        return marks.front_mark if counts else ""

    def is_attempt(
        self, answer: Answer, before: Appearance, known: Answer | None, history: Sequence[Review]
    ) -> bool:
        """Whether text that has changed is the learner answering."""
        day = self.calendar.day(answer.at)
        typed_earlier = self.calendar.day(before.typed_at) != day
        if typed_earlier and without_links(answer.text) == without_links(before.marks.text):
            return False  # Obsidian has followed a renamed note.
        if known and known.text and known.file != answer.file and answer.at < known.at:
            return False  # An earlier draft, in a conflict copy.
        if answer.offer is None:
            return True
        if known and known.text == answer.text:
            return False
        # An offer is answered once. On a later day, with the back in view, typing is only tidying.
        own = [review for review in history if review.offer == answer.offer]
        return not own or any(self._is_near(review, answer.at) for review in own)

    def is_echo(
        self, review: Review, given: Given, before: Appearance, history: Sequence[Review]
    ) -> bool:
        """Whether this is a review that we have, reaching another copy of its canvas."""
        own = [each for each in history if each.offer == review.offer]
        if not own:
            return False
        last = own[-1]
        if review.offer is None:
            same_day = self.calendar.day(last.at) == self.calendar.day(review.at)
            made_elsewhere = last.file != review.file and before.marked_at < last.at
            return same_day and made_elsewhere and last.verdict == review.verdict
        if before.marks == AS_PUBLISHED:
            return any(review.verdict in (each.verdict, each.overruled) for each in own)
        return last.verdict == review.verdict and not given.after_clearing

    def give(
        self, review: Review, history: Sequence[Review], now: Instant, *, replaces: bool = False
    ) -> Reviewed | Corrected | None:
        prior = self._prior(review, history)
        if prior is None:
            return Reviewed(now, review)
        strength = _STRENGTH[review.verdict.basis]
        lead = strength - _STRENGTH[prior.verdict.basis]
        if lead < 0:
            if prior.overruled and _STRENGTH[prior.overruled.basis] > strength:
                return None
            return Corrected(now, replace(prior, overruled=review.verdict))
        if lead == 0:
            is_colour = review.verdict.basis == "colour"
            if is_colour and not replaces and not self._in_time(prior, review.at):
                # Relearning. The text still in the node was the earlier review's answer.
                return Reviewed(now, replace(review, answer=None))
            if review.at < prior.decided_at:
                return None
        still_typing = review.verdict.basis == "grader"
        corrected = replace(
            prior,
            verdict=review.verdict,
            decided_at=review.at,
            overruled=prior.verdict if lead > 0 else prior.overruled,
            answer=review.answer or prior.answer,
            response_ms=(still_typing and review.response_ms) or prior.response_ms,
        )
        return Corrected(now, corrected)

    def withdraw(
        self, signal: Withdrawn, own: Sequence[Review], at: Instant, now: Instant
    ) -> Corrected | TakenBack | None:
        """`own` holds the reviews of one offer, or those of one card made on study canvases."""
        if not own:
            return None
        last = own[-1]
        if last.overruled and last.overruled.basis == signal.source:
            return Corrected(now, replace(last, overruled=None))
        if last.verdict.basis != signal.source:
            return None
        if not (signal.at_any_time or self._in_time(last, at)):
            return None
        if last.overruled:
            return Corrected(now, replace(last, verdict=last.overruled, overruled=None))
        return TakenBack(now, last.card, last.id)

    def _prior(self, review: Review, history: Sequence[Review]) -> Review | None:
        """The review that this one may be a second thought about."""
        # A colour on the study canvas can overrule what was typed into a review canvas.
        any_offer = review.offer is None and review.verdict.basis == "colour"
        near = [
            each
            for each in history
            if each.verdict.basis in _STRENGTH
            and (any_offer or each.offer == review.offer)
            and self._is_near(each, review.at)
        ]
        earlier = [each for each in near if each.at <= review.at]
        return earlier[-1] if earlier else next(iter(near), None)

    def _is_near(self, review: Review, at: Instant) -> bool:
        if abs(at - review.decided_at) > 2 * DAY and abs(at - review.at) > 2 * DAY:
            return False  # Most of a history, and quicker to see than by the calendar.
        return self._in_time(review, at) or self.calendar.day(review.at) == self.calendar.day(at)

    def _in_time(self, review: Review, at: Instant) -> bool:
        return abs(at - review.decided_at) <= self.correction_ms


def _coloured_as_published(marks: Marks) -> bool:
    return (marks.mark, marks.front_mark) == (YELLOW, PURPLE)
