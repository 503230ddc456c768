"""The four ratings, and how scores map to them."""

from enum import IntEnum

from canvas_daemon.config.schema import Bands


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
