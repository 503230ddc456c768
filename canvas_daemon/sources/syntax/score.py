"""`score: 70` on a line of its own, with which a learner marks their own answer."""

import re
import unicodedata

# Matched with spaces removed. A line with no number yet is a score being typed, not an answer.
_SCORE_LINE = re.compile(
    r"[-*_]*(?:score|分数|分數)[*_]*:[*_]*(?:(?P<value>\d{1,6})(?:[.,]\d+)?(?:%|分|/100)?[*_.。]*)?",
    re.IGNORECASE,
)


def split_score(text: str) -> tuple[str, int | None]:
    """The text without its `score:` lines, and the last score from 0 to 100 on them."""
    kept, score = [], None
    for line in text.split("\n"):
        found = _SCORE_LINE.fullmatch("".join(unicodedata.normalize("NFKC", line).split()))
        if not found:
            kept.append(line)
        elif found["value"] and int(found["value"]) <= 100:
            score = int(found["value"])
    return "\n".join(kept).strip(), score
