"""Which terms of a back an answer has, and which of its own it adds."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from rapidfuzz import process
from rapidfuzz.distance import OSA

from canvas_daemon.grading.text import lexicon
from canvas_daemon.grading.text.terms import Term, terms_of

_GIVEN = 0.15  # the worth of a term that the question gives away
_LONE_CHARACTER = 0.4  # a Chinese character without its neighbour may belong to another word
_RELATED = 0.7  # "magnetic" for "magnet"
_MOST_MISSING = 6


class Alignment:
    """Lists run parallel to `back` or to `answer`, which hold only the terms that say something."""

    def __init__(self, question: str, back: str, answer: str) -> None:
        self.question_text, self.back_text, self.answer_text = question, back, answer
        self.question, self.back, self.answer = (
            [term for term in terms_of(text) if term.size] for text in (question, back, answer)
        )
        self.credits = _credits(self.back, self.answer)
        self.given = [credit == 1 for credit in _credits(self.back, self.question)]
        self.used = _credits(self.answer, self.back)
        self.echoed = [credit == 1 for credit in _credits(self.answer, self.question)]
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
            run: list[int] = []
            for at in [*point, None]:
                if at is not None and self.credits[at] < 0.5 and not self.given[at]:
                    run.append(at)
                elif run:
                    phrases.append(run[:12])
                    run = []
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
    return sum(term.size for term in terms)


def _credits(wanted: Sequence[Term], offered: Sequence[Term]) -> list[float]:
    """How fully each wanted term is among the offered ones, from 0 to 1."""
    keys = {term.key for term in offered}
    stances = {(term.key, term.negated) for term in offered}
    pairs = {(one.key, two.key) for one, two in pairwise(offered)}
    quantities = {term.quantity for term in offered if term.quantity}
    wanted_keys = {term.key for term in wanted}
    spare = list({t.word: 0 for t in offered if t.kind == "word" and t.key not in wanted_keys})
    joined = {one.word + two.word for one, two in pairwise(offered) if one.kind == "word"}
    initials = "".join(term.word[0] for term in offered if term.kind == "word")

    credits: list[float] = []
    for at, term in enumerate(wanted):
        if term.quantity:
            credit = float(any(term.quantity.equals(other) for other in quantities))
        elif term.key in keys:
            alone = term.kind == "han" and _lacks_neighbours(wanted, at, pairs)
            credit = _LONE_CHARACTER if alone else 1
        elif any((key, not term.negated) in stances for key in lexicon.opposites_of(term.key)):
            credit = 1  # "not connected" for "separated"
        elif term.kind != "word":
            credit = 0
        elif term.word in joined or (_is_acronym(term) and term.word in initials):
            credit = 1
        else:
            credit = _likeness(term.word, spare)
        credits.append(credit)

    if spare and min(credits, default=1) < 1:
        _credit_contractions(wanted, set(spare), credits)
    return credits


def _credit_contractions(wanted: Sequence[Term], words: set[str], credits: list[float]) -> None:
    """One word may stand for several: "hashtable", "USSR"."""
    initials = "".join(term.word[0] for term in wanted)
    for end, term in enumerate(wanted[1:], 2):
        if wanted[end - 2].word + term.word in words:
            credits[end - 2 : end] = [1, 1]
        for start in range(max(0, end - 6), end - 1) if term.name else ():
            if initials[start:end] in words:
                credits[start:end] = [max(credit, _RELATED) for credit in credits[start:end]]


def _is_acronym(term: Term) -> bool:
    return term.name and 2 <= len(term.word) <= 5


def _lacks_neighbours(terms: Sequence[Term], at: int, pairs: set[tuple[str, str]]) -> bool:
    beside = [
        (one.key, two.key)
        for one, two in pairwise(terms[max(0, at - 1) : at + 2])
        if one.end == two.start and one.kind == two.kind
    ]
    return bool(beside) and pairs.isdisjoint(beside)


def _likeness(word: str, others: list[str]) -> float:
    others = [other for other in others if other[0] in word[:2]]  # a slip keeps the start
    if len(word) < 4 or not others:
        return 0
    near = process.extract(word, others, scorer=OSA.distance, score_cutoff=2, limit=3)
    if any(lexicon.is_typo(other, word) for other, _, _ in near):
        return 1
    for other in others if len(word) >= 5 else ():
        short, long = sorted((word, other), key=len)
        if len(short) >= 5 and re.fullmatch(r"[a-z]{1,4}", long.removeprefix(short)):
            return _RELATED
    return 0
