"""A front and a back on either side of a separator, and lists with one such pair on each line."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from canvas_daemon.formats import markdown
from canvas_daemon.study.facts import Face
from canvas_daemon.study.ids import digest
from canvas_daemon.study.parts import BULLET, LINE, REVERSE, term_of

_MOST_LINES = 500

_SEPARATOR_LINE = re.compile(r"^[ \t\u3000]*+(?:[?？]|[-－]{3,}+)[ \t\u3000]*+$", re.MULTILINE)
# Between ASCII words it needs spaces, or `std::vector` and Dataview's `key:: value` would be cards.
_ONE_WAY = re.compile(
    r"(?<![!->@-~：])::(?![:：])|(?<![:：])：：(?![:：])|(?<![:：])::(?=[^\0-~：])"
)
_BOTH_WAYS = re.compile(r"(?<![:：]):::(?![:：])|(?<![:：])：：：(?![:：])")
_LINE = re.compile(r"[^\n]+")
_NEW_SECTION = r"\n(?=[ \t]*+(?:$|#{1,6}[ \t]|\*\*[^*\n]++\*\*[:：]?$|[-－]{3,}+[ \t]*+$))"


class Pair(NamedTuple):
    face: Face
    content: str = ""
    """A digest that is the same in any list, and on a line of its own. Only `::` has one."""


class _Mark(NamedTuple):
    line_start: int
    separator: re.Match[str]


class _Line(NamedTuple):
    heading: str
    term: str
    meaning: str
    both_ways: bool


def pairs_in(text: str) -> dict[str, Pair]:
    """By part."""
    if "::" not in text and "：：" not in text and not _SEPARATOR_LINE.search(text):
        return {}  # Spares most nodes the parser.
    masked = markdown.prose(text)
    marks = _marks(masked) if "::" in masked or "：：" in masked else []
    if (halves := _halves(text, masked, _SEPARATOR_LINE)) and not _is_ruled_list(masked, marks):
        return {"": Pair(Face(*halves))}
    if len(marks) > 1:
        return _listed(list(_lines(text, masked, marks)))
    for separator in (_BOTH_WAYS, _ONE_WAY):
        if halves := _halves(text, masked, separator):
            front, back = halves
            line = _Line("", front, back, separator is _BOTH_WAYS)
            return _pairs_of(line, part="", asked=BULLET.sub("", front))
    return {}


def _halves(text: str, masked: str, separator: re.Pattern[str]) -> tuple[str, str] | None:
    for found in separator.finditer(masked):
        front, back = text[: found.start()].strip(), text[found.end() :].strip()
        if front and back:
            return front, back
    return None


def _marks(masked: str) -> list[_Mark]:
    marks = []
    for line in _LINE.finditer(masked):
        if found := _BOTH_WAYS.search(masked, *line.span()) or _ONE_WAY.search(
            masked, *line.span()
        ):
            marks.append(_Mark(line.start(), found))
    return marks[:_MOST_LINES]


def _is_ruled_list(masked: str, marks: Sequence[_Mark]) -> bool:
    """With pairs above and below it, a rule only divides a list into sections."""
    rules = list(_SEPARATOR_LINE.finditer(masked))
    is_between = bool(marks) and marks[0].line_start < rules[0].start() < marks[-1].line_start
    return is_between and not any(rule[0].strip() in "?？" for rule in rules)


def _lines(text: str, masked: str, marks: Sequence[_Mark]) -> Iterator[_Line]:
    """A back runs on to a blank line, a heading or an outer item. From there on is a heading."""
    heading, between = "", text[: marks[0].line_start]
    limits = [*(mark.line_start for mark in marks[1:]), len(text)]
    for (start, separator), limit in zip(marks, limits, strict=True):
        heading = _SEPARATOR_LINE.sub("", between).strip() or heading
        indent = len(masked[start:limit]) - len(masked[start:limit].lstrip(" \t"))
        outer = rf"|\n(?![ \t]{{{indent}}})" if indent else ""
        section = re.compile(_NEW_SECTION + outer, re.MULTILINE)
        found = section.search(masked, separator.end(), limit)
        end = found.start() if found else limit
        term, meaning = (
            term_of(text[start : separator.start()]),
            text[separator.end() : end].strip(),
        )
        between = text[end:limit]
        if term and meaning:
            yield _Line(heading and f"{heading}\n", term, meaning, separator.re is _BOTH_WAYS)


def _listed(lines: Sequence[_Line]) -> dict[str, Pair]:
    # The same line twice is one card, so a copy made to be typed over takes no history.
    distinct = {(line.heading, line.term, line.meaning) for line in lines}
    terms = Counter(term for _, term, _ in distinct)
    pairs: dict[str, Pair] = {}
    for line in lines:
        # Named by its term, so that adding or sorting lines renames none.
        name = asked = line.term
        if terms[line.term] > 1:
            asked = line.heading + line.term
            name = digest(asked, line.meaning)
        pairs |= _pairs_of(line, LINE + digest(name, size=4), asked)
    return pairs


def _pairs_of(line: _Line, part: str, asked: str) -> dict[str, Pair]:
    heading, term, meaning, both_ways = line
    pairs = {part: Pair(Face(heading + term, meaning), digest(asked, meaning))}
    if both_ways:
        content = digest(asked, meaning, REVERSE)
        pairs[part + REVERSE] = Pair(Face(heading + meaning, term), content)
    return pairs
