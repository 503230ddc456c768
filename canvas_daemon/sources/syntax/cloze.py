"""Cloze deletions, `{{c1::text::hint}}` and `==highlight==`, in prose and inside LaTeX."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from canvas_daemon.formats import markdown
from canvas_daemon.formats.markdown_parser import Span
from canvas_daemon.study.facts import Face
from canvas_daemon.study.ids import digest
from canvas_daemon.study.parts import HIGHLIGHT

_MOST_PER_NODE = 100  # Each card repeats the node's text.
_LONGEST = 2000
_OPENING = re.compile(r"\{\{c(\d{1,3})::")
_BRACE = re.compile(r"\\.|[{}]")
_HIGHLIGHT = re.compile(rf"(?<!=)==(?![\s=])([^\n]{{1,{_LONGEST}}}?)(?<![\s=])==(?!=)")
_IN_TEXT_MODE = re.compile(r"\\(?:text\w*|mbox)\{[^{}]*\Z")
_TAKES_AN_ARGUMENT = re.compile(r"(?:[\^_}]|\\[a-zA-Z]+)\s*\Z")


class _Deletion(NamedTuple):
    part: str
    start: int
    end: int
    text: str
    hint: str
    in_maths: bool


def numbered_clozes(text: str) -> dict[str, Face]:
    """One card per number, as in Anki."""
    return _faces(text, list(_numbered(text))) if "{{c" in text else {}


def highlighted_clozes(text: str) -> dict[str, Face]:
    """One card per highlight, named by its text so that adding another renumbers none."""
    return _faces(text, list(_highlighted(text))) if "==" in text else {}


def _context(position: int, spans: Sequence[Span]) -> Span | None:
    return next((span for span in spans if span.start <= position < span.end), None)


def _numbered(text: str) -> Iterator[_Deletion]:
    spans, end = markdown.verbatim_spans(text), 0
    for opening, _ in zip(_OPENING.finditer(text), range(_MOST_PER_NODE), strict=False):
        span = _context(opening.start(), spans)
        close = _closing(text, opening.end())
        if opening.start() < end or close is None or (span and span.kind != "maths"):
            continue
        hidden, _, hint = text[opening.end() : close].partition("::")
        if hidden.strip():
            end = close + 2
            part = f"c{int(opening[1])}"
            yield _Deletion(part, opening.start(), end, hidden.strip(), hint.strip(), bool(span))


def _closing(text: str, start: int) -> int | None:
    """Counting braces, because LaTeX is full of `}}` that closes no cloze."""
    depth = 0
    for brace in _BRACE.finditer(text, start, start + _LONGEST):
        if brace[0] == "}" and depth == 0:
            return brace.start() if text.startswith("}}", brace.start()) else None
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
    return None


def _highlighted(text: str) -> Iterator[_Deletion]:
    spans, position = markdown.verbatim_spans(text), 0
    repeats: Counter[str] = Counter()
    for _ in range(_MOST_PER_NODE):
        if not (found := _HIGHLIGHT.search(text, position)):
            return
        span = _context(found.start(), spans)
        if span is not _context(found.end() - 1, spans) or (span and span.kind != "maths"):
            position = found.start() + 2
            continue
        position = found.end()
        repeats[found[1]] += 1
        part = HIGHLIGHT + digest(found[1], repeats[found[1]], size=4)
        yield _Deletion(part, found.start(), found.end(), found[1], "", bool(span))


def _faces(text: str, deletions: Sequence[_Deletion]) -> dict[str, Face]:
    if len(deletions) == 1 and not re.search(
        r"\w", text[: deletions[0].start] + text[deletions[0].end :]
    ):
        return {}  # With everything hidden, nothing would ask the question.
    return {
        part: Face(
            _front(text, deletions, part),
            ", ".join(f"${d.text}$" if d.in_maths else d.text for d in deletions if d.part == part),
        )
        for part in dict.fromkeys(deletion.part for deletion in deletions)
    }


def _front(text: str, deletions: Sequence[_Deletion], part: str) -> str:
    front, position = "", 0
    for deletion in deletions:
        front += text[position : deletion.start]
        front += (
            _blank(deletion, front[-200:])
            if deletion.part == part
            else _shown(deletion, front[-20:])
        )
        position = deletion.end
    return front + text[position:]


def _blank(deletion: _Deletion, before: str) -> str:
    if not deletion.in_maths:
        return rf"\[{deletion.hint or '…'}\]"
    hint = re.sub(r"[\\{}$%&#^_~]", "", deletion.hint)
    if _IN_TEXT_MODE.search(before):
        return f"[{hint or '?'}]"
    return rf"{{\boxed{{\text{{{hint}}}}}}}" if hint else r"{\boxed{\,?\,}}"


def _shown(deletion: _Deletion, before: str) -> str:
    # The cloze's braces made `x^{{c1::10}}` one exponent, so they must stay.
    grouped = deletion.in_maths and _TAKES_AN_ARGUMENT.search(before)
    splits_a_row = "&" in deletion.text or "\\\\" in deletion.text
    return f"{{{deletion.text}}}" if grouped and not splits_a_row else deletion.text
