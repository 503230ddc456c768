"""The names of parts, which tell apart the cards at one anchor. They are a stored format."""

import re

HIGHLIGHT = "h"
LINE = "l"
"""Like `HIGHLIGHT`, it starts the name, and a digest follows."""
REVERSE = "reverse"
"""Ends the name of a pair's second card, which asks for the term."""

BULLET = re.compile(r"\A\s*+(?:[-*+]|\d{1,3}[.)])[ \t]++(?:\[.\][ \t]++)?")


def line_of(part: str) -> str:
    """The same for the two cards of a line that goes both ways. Empty outside a list."""
    return part.removesuffix(REVERSE) if part.startswith(LINE) else ""


def term_of(front: str) -> str:
    """What names a line: its front without the heading above it or its bullet."""
    return BULLET.sub("", front[front.rfind("\n") + 1 :]).strip()
