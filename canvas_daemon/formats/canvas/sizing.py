"""How tall a node must be for its text, at Obsidian's default 16 px. It errs towards room."""

import math
import re
import unicodedata
from functools import lru_cache

GRID = 20

_LINE = 25
_PADDING_X = 56
_PADDING_Y = 44
_PARAGRAPH_GAP = 16
_INDENT = 40
_PICTURE = 300
_TALLEST = 4000  # Past this a node scrolls.

_HEADING_SCALES = {1: 2.0, 2: 1.6, 3: 1.4, 4: 1.25, 5: 1.15, 6: 1.1}
_PREFIX = re.compile(r"((?:>[ \t]?)*+)([ \t]*+)((?:[-*+]|\d+[.)]) )?(?:(#{1,6}) )?")
_EMBED = re.compile(r"!\[|<img\b")
_TALL_MATHS = re.compile(r"\$\$|\\(?:d?frac|sum|int|prod|binom|\\)")
_UNBREAKABLE = re.compile(r"[!-\u2e7f]+\s*|.")


def height_for(text: str, width: float, at_least: int = 60) -> int:
    height: float = _PADDING_Y
    in_code = False
    for line in text.split("\n"):
        prefix = _PREFIX.match(line)
        assert prefix
        quotes, spaces, bullet, hashes = prefix.groups(default="")
        body = line[prefix.end() :]
        if body.startswith(("```", "~~~")):
            in_code = not in_code
        if not body:
            height += _LINE if in_code else _PARAGRAPH_GAP
            continue
        scale = 1.15 if in_code else _HEADING_SCALES.get(len(hashes), 1.0)
        indent = _INDENT * (quotes.count(">") + bool(bullet) + len(spaces.expandtabs(2)) // 2)
        room = max(width - _PADDING_X - indent, 80) / scale
        height += _wrapped_lines(body, room) * _LINE * scale
        height += _PARAGRAPH_GAP * (bool(hashes) + body.startswith(("|", "[!")))
        height += _PICTURE * len(_EMBED.findall(body)) + _LINE / 2 * len(_TALL_MATHS.findall(body))
        if height > _TALLEST:
            return _TALLEST
    return max(at_least, math.ceil(height / GRID) * GRID)


def _wrapped_lines(text: str, room: float) -> int:
    lines, used = 1, 0.0
    for word in _UNBREAKABLE.findall(text):
        width = sum(map(_width, word))
        if used and used + width > room:
            lines, used = lines + 1, 0.0
        overflow, used = divmod(used + width, room)
        lines += int(overflow)
    return lines


@lru_cache(maxsize=1024)
def _width(character: str) -> float:
    if character.isascii():
        if character in " .,:;'!|ijlft()":
            return 5.6
        return 15 if character in "mwMW@%" else 11.6 if character.isupper() else 9.6
    if unicodedata.combining(character):
        return 0
    return 17 if unicodedata.east_asian_width(character) in "WF" else 11
