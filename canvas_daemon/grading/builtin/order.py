"""Word order, where it matters: who does what to whom, and sequences."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from canvas_daemon.grading.builtin.alignment import Alignment
from canvas_daemon.grading.text import lexicon
from canvas_daemon.grading.text.terms import Term, terms_of

_ASKS_FOR_ORDER = re.compile(
    r"\bin (?:\w+ )?(?:order|sequence)\b(?! to)|\b(?:order|sequence) of\b"
    r"|顺序(?![表存])|依次|排[列序]",
    re.I,
)
_PASSIVE = re.compile(r"\b(?:is|are|was|were|been|gets?) (?:\w+ ){1,3}by\b|[被由]")
_RATIO = re.compile(r"\d+(?: ?: ?\d+)+")
_LONGEST_ROLE = 6
_LONGEST_SEARCH = 60


def swapped(alignment: Alignment) -> str | None:
    """The part of the answer in which two things have changed places."""
    back, answer = _shared(terms_of(alignment.back_text), terms_of(alignment.answer_text))
    wanted, given = [term.key for term in back], [term.key for term in answer]
    passives = {bool(_PASSIVE.search(t)) for t in (alignment.back_text, alignment.answer_text)}
    if len(passives) == 2:
        # "A is eaten by B" for "A eats B". The same order is now the wrong one.
        unturned = wanted == given and alignment.recall == alignment.precision == 1
        return alignment.answer_text if unturned and _has_two_roles(alignment, answer) else None
    differing = [at for at, key in enumerate(wanted) if key != given[at]]
    if not differing or differing[-1] - differing[0] > _LONGEST_SEARCH:
        return None
    span = slice(differing[0], differing[-1] + 1)
    quote = alignment.answer_text[answer[span][0].start : answer[span][-1].end]
    if "→" in alignment.back_text or _ASKS_FOR_ORDER.search(alignment.question_text):
        return quote if len(alignment.points) > 1 else None
    if _RATIO.fullmatch(alignment.back_text) and _RATIO.fullmatch(alignment.answer_text):
        return quote
    is_date = all(term.quantity for term in back[span])  # 20 July 1969, 1969-07-20
    if is_date or _keeps_phrases_whole(alignment, back, given):
        return None
    repeated = {key for key, count in Counter(wanted).items() if count > 1}
    for part in (span, *_rearranged(wanted, given)):
        if _is_exchange(back[part], answer[part], repeated):
            return alignment.answer_text[answer[part][0].start : answer[part][-1].end]
    return None


def _rearranged(wanted: list[str], given: list[str]) -> Iterator[slice]:
    """The shortest stretches that hold the same keys in another order."""
    start = 0
    for end in range(1, len(wanted) + 1):
        if sorted(wanted[start:end]) == sorted(given[start:end]):
            if end - start > 2:
                yield slice(start, end)
            start = end


def _shared(back: Sequence[Term], answer: Sequence[Term]) -> tuple[list[Term], list[Term]]:
    """The terms that both have equally often, in the order of each."""
    sides = [
        [term for term in terms if term.size or term.word in lexicon.DIRECTIONS]
        for terms in (back, answer)
    ]
    wanted, given = (Counter([term.key for term in side]) for side in sides)
    one, other = ([t for t in side if wanted.get(t.key) == given.get(t.key)] for side in sides)
    return one, other


def _has_two_roles(alignment: Alignment, answer: list[Term]) -> bool:
    passive = _PASSIVE.search(alignment.answer_text)
    return bool(passive and answer and answer[0].end <= passive.start() < answer[-1].start)


def _keeps_phrases_whole(alignment: Alignment, back: list[Term], given: list[str]) -> bool:
    """Whole items or clauses may come in any order."""
    shared = {term.start for term in back}
    line = f" {' '.join(key for key in given if key not in lexicon.DIRECTIONS)} "
    phrases = [
        " ".join(alignment.back[at].key for at in point if alignment.back[at].start in shared)
        for point in alignment.points
    ]
    return len(phrases) > 1 and all(f" {phrase} " in line for phrase in phrases if phrase)


def _is_exchange(back: list[Term], answer: list[Term], repeated: set[str]) -> bool:
    """Is the back A, relation, B where the answer is B, relation, A?"""
    wanted, given = [term.key for term in back], [term.key for term in answer]
    for first in range(1, min(_LONGEST_ROLE, len(back) - 2) + 1):
        if wanted[:first] != given[-first:] or not any(term.size for term in back[:first]):
            continue
        for last in range(1, min(_LONGEST_ROLE, len(back) - first - 1) + 1):
            if wanted[-last:] != given[:last] or wanted[first:-last] != given[last:-first]:
                continue
            relation = back[first:-last]
            one_clause = back[0].clause == back[-1].clause
            mutual = one_clause and any(
                lexicon.SYMMETRIC.match(term.word) or term.word in "+=*" for term in relation
            )
            if not one_clause and len(relation) == 1:
                # What lies between is part of a name ("pin 1 and pin 2"), or another item.
                mutual = relation[0].key in repeated or relation[0].clause != back[-1].clause
            if not mutual and any(term.size for term in back[-last:]):
                return True
    return False
