"""Other spellings of a back: short forms that mean exactly it, and lookalikes that do not."""

import re
from collections.abc import Iterator

from canvas_daemon.grading.builtin.matching import index_of
from canvas_daemon.grading.builtin.variants import is_vocabulary
from canvas_daemon.grading.text import lexicon
from canvas_daemon.grading.text.markup import fold

_ASKS_FOR_FORM = re.compile(
    r"\b(?:tense|plural|singular|participle|comparative|superlative|conjugate|you spell)\b"
    r"|过去式|分词|复数形式|比较级|最高级|拼写",
    re.I,
)
_LANGUAGE = "(?:English|French|Spanish|German|Italian|Portuguese|Dutch|Swedish|Russian|Latin|Greek)"
_ASKS_FOR_TRANSLATION = re.compile(
    rf"\btranslate\b|\bin {_LANGUAGE}(?! \w)|\b{_LANGUAGE}(?:[:)]| (?:word )?for\b)", re.I
)
# The elements of one letter, and those that read as two of them in capitals. Not No and In: words.
_ELEMENTS = re.compile(r"(?:B[ik]?|C[fnosu]?|H[fos]?|N[bhip]?|Os?|P[bou]?|S[bcin]?|Yb?|[FIKUVW])+")

_CHOICE = re.compile(r"\(?([A-Ha-h])[).、] ?(\S.*)")
_ORDER_OF_GROWTH = re.compile(r"[OΘ] ?\((.+)\)")
_ABBREVIATED = re.compile(r"(.{4,80}?) ?\(([A-Z]{2,8})\)\.?")
_LETTERS = {"true": "T", "false": "F"}


def misses_asked_form(question: str, back: str, answer: str) -> bool:
    """A card that asks for one form of a word wants that form: "walked", not "walking"."""
    wanted = index_of(back).terms
    if len(wanted) != 1 or not _ASKS_FOR_FORM.search(question):
        return False
    return wanted[0].word not in {term.word for term in index_of(answer).terms}


def is_lookalike(question: str, back: str, answer: str) -> bool:
    """Would the answer pass for the back, although it may well mean something else?"""
    if back != answer and back.lower() == answer.lower():
        return bool(_ELEMENTS.fullmatch(back) and _ELEMENTS.fullmatch(answer))  # Co, CO
    wanted, given = index_of(back).terms, index_of(answer).terms
    if not len(wanted) == len(given) <= 3:
        return False
    if not (_ASKS_FOR_TRANSLATION.search(question) or is_vocabulary(question, back)):
        return False
    return any(
        _is_inflected(typed.word, term.word)
        or _has_other_accent(answer[typed.start : typed.end], back[term.start : term.end])
        for typed, term in zip(given, wanted, strict=True)
        if term.kind == "word"
    )


def _is_inflected(typed: str, word: str) -> bool:
    """Forms differ in their last letter (mange, manger) or in a late vowel (hablemos, hablamos)."""
    if sorted(typed) == sorted(word) or not lexicon.is_typo(typed, word):
        return False
    frames = {re.sub("[aeiou]", "_", spelling) for spelling in (typed, word)}
    return typed[-1] != word[-1] or (len(frames) == 1 and typed[:-4] == word[:-4])


def _has_other_accent(typed: str, word: str) -> bool:
    """An accent that is left out is forgiven. A different one is not: mài is not mǎi."""
    if fold(typed) != fold(word) or not word.islower():  # in a name it changes no meaning
        return False
    pairs = zip(typed.lower(), word, strict=False)
    return any(one != other and not one.isascii() and not other.isascii() for one, other in pairs)


def short_forms(question: str, back: str) -> Iterator[str]:
    """What people write in place of a whole back. Both texts are plain."""
    if letter := _LETTERS.get(back.lower().rstrip(".")):
        yield letter
    if growth := _ORDER_OF_GROWTH.fullmatch(back):
        yield growth[1]
    if (choice := _CHOICE.fullmatch(back)) and _offers(question, choice[1]):
        yield from (choice[1], f"{choice[1]})", choice[2])
    if (named := _ABBREVIATED.fullmatch(back)) and _abbreviates(named[2], named[1], question):
        yield named[2]


def _offers(question: str, letter: str) -> bool:
    """Two letters in turn tell a multiple choice from "E. coli"."""
    return all(re.search(rf"(?<!\w){each}[).、]", question, re.I) for each in {"a", "b", letter})


def _abbreviates(letters: str, name: str, question: str) -> bool:
    """Not if the question holds the letters, and so asks what they stand for."""
    rest = iter(name.upper())
    spells = name.upper().startswith(letters[0]) and all(letter in rest for letter in letters)
    is_one_name = not re.search(r"[,;]| and ", name) and len(name.split()) <= len(letters) + 1
    return spells and is_one_name and not re.search(rf"\b{letters}\b", question, re.I)
