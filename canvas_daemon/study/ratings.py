"""The four ratings, and how colours and scores map to them."""

import re
import unicodedata
from enum import IntEnum

from canvas_daemon.config.schema import Bands, RatingColours
from canvas_daemon.formats.canvas.model import normal_colour

# Matched with spaces removed. A line with no number yet is a score being typed, not an answer.
_SCORE_LINE = re.compile(
    r"[-*_]*(?:score|分数|分數)[*_]*:[*_]*(?:(?P<value>\d{1,6})(?:[.,]\d+)?(?:%|分|/100)?[*_.。]*)?",
    re.IGNORECASE,
)


class Rating(IntEnum):
    AGAIN = 1
    HARD = 2
    GOOD = 3
    EASY = 4

    @property
    def label(self) -> str:
        return self.name.title()


def rating_of_score(score: float, bands: Bands) -> Rating:
    return Rating(1 + (score >= bands.hard) + (score >= bands.good) + (score >= bands.easy))


def colours_of(rating: Rating, colours: RatingColours) -> list[str]:
    return [normal_colour(colour) for colour in getattr(colours, rating.name.lower())]


def ratings_by_colour(colours: RatingColours) -> dict[str, Rating]:
    return {colour: rating for rating in Rating for colour in colours_of(rating, colours)}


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
