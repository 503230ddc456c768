"""Which terms of a back an answer has, and which of its own it adds."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from canvas_daemon.grading.builtin.matching import credits_of, index_of
from canvas_daemon.grading.text import lexicon
from canvas_daemon.grading.text.terms import Term, terms_of

_GIVEN = 0.15  # the worth of a term that the question gives away
_MOST_MISSING = 6


class Alignment:
    """Lists run parallel to `back` or to `answer`, which hold only the terms that say something."""

    def __init__(self, question: str, back: str, answer: str) -> None:
        self.question_text, self.back_text, self.answer_text = question, back, answer
        self.question, self.back, self.answer = (
            index_of(text).terms for text in (question, back, answer)
        )
        self.credits = credits_of(back, answer)
        self.given = [credit == 1 for credit in credits_of(back, question)]
        self.used = credits_of(answer, back)
        self.echoed = [credit == 1 for credit in credits_of(answer, question)]
        repeats = Counter(term.key for term in self.back)
        self.weights = [
            term.size
            * (_GIVEN if given else 1)
            * (1.5 if term.name or term.quantity else 1)
            / repeats[term.key]
            for term, given in zip(self.back, self.given, strict=True)
        ]
        self.lacking = [
            term for term, credit in zip(self.back, self.credits, strict=True) if credit < 0.5
        ]
        self.extra = [
            term
            for term, used, echoed in zip(self.answer, self.used, self.echoed, strict=True)
            if used < 0.5 and not echoed
        ]
        self.points = self._points()
        self.recall = self.coverage(range(len(self.back)))
        own = sum(
            term.size * (_GIVEN if echoed else 1)
            for term, echoed in zip(self.answer, self.echoed, strict=True)
        )
        self.precision = max(0, 1 - size_of(self.extra) / own) if any(self.used) else 0

    def coverage(self, places: Sequence[int]) -> float:
        """The weighted share of these terms of the back that the answer has."""
        whole = sum(self.weights[at] for at in places)
        return sum(self.weights[at] * self.credits[at] for at in places) / whole if whole else 0

    def quote(self, places: Sequence[int]) -> str:
        return self.back_text[self.back[places[0]].start : self.back[places[-1]].end]

    def missing(self) -> tuple[str, ...]:
        """The weightiest phrases of the back that the answer lacks, in the back's order."""
        phrases: list[Sequence[int]] = []
        for point in self.points:
            size = size_of([self.back[at] for at in point])
            is_indivisible = size <= 2 or self.back[point[0]].kind == "han"
            if size <= 5 and self.coverage(point) < (0.6 if is_indivisible else 0.3):
                phrases.append(point)
                continue
            runs = groupby(point, lambda at: self.credits[at] < 0.5 and not self.given[at])
            phrases += [list(run)[:12] for is_lacking, run in runs if is_lacking]
        # One Chinese character from the middle of a phrase tells the learner nothing.
        phrases = [
            p for p in phrases if len(p) > 1 or p in self.points or self.back[p[0]].size == 1
        ]
        phrases.sort(key=lambda places: -sum(self.weights[at] for at in places))
        return tuple(dict.fromkeys(map(self.quote, sorted(map(list, phrases[:_MOST_MISSING])))))

    def _points(self) -> list[list[int]]:
        """The back's clauses and list items, less those that only repeat the question."""
        points = phrases_of(self.back_text)
        asked = self.question_text.casefold()
        new = [
            point
            for point in points
            if not all(self.given[at] for at in point)
            or (point is not points[0] and self.quote(point).casefold() not in asked)
        ]
        if len(new) > 2 and self.back_text[self.back[new[0][-1]].end :].startswith(":"):
            del new[0]  # a caption
        return new or points


def phrases_of(text: str) -> list[list[int]]:
    """Places among the terms that say something, split at punctuation and conjunctions."""
    phrases: list[list[int]] = []
    place, clause = 0, None
    for term in terms_of(text):
        if term.size:
            if term.clause != clause:
                phrases.append([])
            phrases[-1].append(place)
            place, clause = place + 1, term.clause
        elif term.word in lexicon.CONJUNCTIONS:
            clause = None
    return phrases


def size_of(terms: Sequence[Term]) -> float:
    return sum([term.size for term in terms])
