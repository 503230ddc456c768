"""A front and a back on either side of a separator, and lists with one such pair on each line."""

import re
from collections import Counter

from canvas_daemon.study import markdown
from canvas_daemon.study.facts import Face
from canvas_daemon.study.ids import digest

_LINE_PART = "l"
_REVERSE = "reverse"
_MOST_LINES = 500

_SEPARATOR_LINE = re.compile(r"^[ \t\u3000]*+(?:[?？]|[-－]{3,}+)[ \t\u3000]*+$", re.MULTILINE)
# Between ASCII words it needs spaces, or `std::vector` and Dataview's `key:: value` would be cards.
_ONE_WAY = re.compile(
    r"(?<![!->@-~：])::(?![:：])|(?<![:：])：：(?![:：])|(?<![:：])::(?=[^\0-~：])"
)
_BOTH_WAYS = re.compile(r"(?<![:：]):::(?![:：])|(?<![:：])：：：(?![:：])")
_LINE = re.compile(r"[^\n]+")
_BULLET = re.compile(r"\A(?:[-*+]|\d{1,3}[.)])[ \t]+")


def pairs_in(text: str) -> dict[str, Face]:
    masked = markdown.prose(text)
    return (
        _split(text, masked, _SEPARATOR_LINE)
        or _listed(text, masked)
        or _split(text, masked, _BOTH_WAYS)
        or _split(text, masked, _ONE_WAY)
    )


def line_of(part: str) -> str:
    """The same for the two cards of a line that goes both ways. Empty outside a list."""
    return part.removesuffix(_REVERSE) if part.startswith(_LINE_PART) else ""


def _split(text: str, masked: str, separator: re.Pattern[str]) -> dict[str, Face]:
    for found in separator.finditer(masked):
        front, back = text[: found.start()].strip(), text[found.end() :].strip()
        if front and back:
            reverse = {_REVERSE: Face(back, front)} if separator is _BOTH_WAYS else {}
            return {"": Face(front, back), **reverse}
    return {}


def _listed(text: str, masked: str) -> dict[str, Face]:
    """Text above the first pair heads every front, and text below a pair belongs to its back."""
    marks = [
        (line.start(), found)
        for line in _LINE.finditer(masked)
        if (
            found := _BOTH_WAYS.search(masked, *line.span())
            or _ONE_WAY.search(masked, *line.span())
        )
    ][:_MOST_LINES]
    if len(marks) < 2:
        return {}
    heading, ends = text[: marks[0][0]], [start for start, _ in marks[1:]] + [len(text)]
    faces, repeats = {}, Counter[str]()
    for (start, found), end in zip(marks, ends, strict=True):
        front = _BULLET.sub("", text[start : found.start()].lstrip()).strip()
        back = text[found.end() : end].strip()
        if front and back:
            repeats[front] += 1
            # Named by its front, so that adding or sorting lines renames none.
            part = _LINE_PART + digest(front, repeats[front], size=4)
            faces[part] = Face(heading + front, back)
            if found.re is _BOTH_WAYS:
                faces[part + _REVERSE] = Face(heading + back, front)
    return faces
