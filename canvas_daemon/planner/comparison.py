"""How far apart two policies are, judged on the same seeds."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist, fmean, stdev

from msgspec import Struct

FEWEST_SEEDS = 4
"""With fewer, the series for Student's t is too rough."""


class Estimate(Struct, frozen=True):
    """A mean with its 95% confidence interval."""

    mean: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        return self.high - self.mean

    @property
    def verdict(self) -> str:
        """For a difference. It is a tie unless the whole interval is on one side of zero."""
        return "beats" if self.low > 0 else "loses to" if self.high < 0 else "ties with"

    def __str__(self) -> str:
        return f"{self.mean:+.2f}% ({self.low:+.2f} to {self.high:+.2f})"


def estimate(samples: Sequence[float]) -> Estimate:
    mean = fmean(samples)
    margin = _student_t(len(samples) - 1) * stdev(samples) / sqrt(len(samples))
    return Estimate(mean, mean - margin, mean + margin)


def percent_more(ours: Sequence[float], theirs: Sequence[float]) -> Estimate:
    """Paired seed by seed, which takes the luck of the deck out of the interval."""
    base = fmean(theirs)
    return estimate([100 * (a - b) / base for a, b in zip(ours, theirs, strict=True)])


def share_of_gap(ours: Sequence[float], floor: Sequence[float], top: Sequence[float]) -> Estimate:
    """The percentage of the distance from `floor` to `top` that is closed (delta method)."""
    gap = fmean(top) - fmean(floor)
    share = (fmean(ours) - fmean(floor)) / gap
    seeds = zip(ours, floor, top, strict=True)
    return estimate([100 * (share + (a - b - share * (c - b)) / gap) for a, b, c in seeds])


def _student_t(freedom: int) -> float:
    """The 97.5% quantile, by Fisher's series in 1 / freedom."""
    z = NormalDist().inv_cdf(0.975)
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return float(sum(term / freedom**power for power, term in enumerate(terms)))
