"""A year of study at several desired retentions, and which of them to choose."""

import math
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from canvas_daemon.config.schema import Config, Limits
from canvas_daemon.tuning.memory_model import MemoryModel, SimulatedLearner
from canvas_daemon.tuning.simulation import Deck, simulate
from canvas_daemon.tuning.simulator_config import SimulatorConfig

RETENTIONS = (0.7, 0.8, 0.85, 0.9, 0.95)
EXAMPLE_CARDS = 1000

TIME_WORTH = 10
"""A judgement: remembering 1% more is worth up to this many percent more time.

Least time per card remembered would be simpler, but it nearly always picks the lowest retention.
"""
# The learner's own setting stands unless another is better by as much as 5% of their time.
_WORTH_CHANGING = 0.05
# A small deck is run as several copies of itself, so that luck does not pick the retention.
_STEADY_CARDS = 2000

Reason: TypeAlias = Literal["keep", "less_time", "more_memory", "better_both", "no_effect"]


class Outlook(Struct, frozen=True):
    """One desired retention: daily means, then each day's figures, starting today."""

    retention: float
    reviews_per_day: float
    minutes_per_day: float
    remembered_mean: float
    remembered_at_end: float
    days_over_limit: int
    reviews: tuple[float, ...]
    minutes: tuple[float, ...]
    remembered: tuple[float, ...]


class Forecast(Struct, frozen=True):
    cards: int
    is_example: bool
    """The deck was empty, so EXAMPLE_CARDS new cards stand in for it."""
    current: float
    recommended: float
    reason: Reason
    outlooks: tuple[Outlook, ...]

    def outlook(self, retention: float) -> Outlook:
        return next(each for each in self.outlooks if each.retention == retention)


def make_forecast(
    deck: Deck,
    weights: Sequence[float],
    simulator_config: SimulatorConfig,
    config: Config,
    *,
    days: int = 365,
    seed: int = 0,
    progress: Callable[[float], None] = lambda share_done: None,
) -> Forecast:
    """Runs RETENTIONS and the learner's own. No cards are added beyond those in `deck`."""
    is_example = not deck.studied and not deck.unseen
    deck = replace(deck, unseen=EXAMPLE_CARDS) if is_example else deck
    cards = len(deck.studied) + deck.unseen
    copies = math.ceil(_STEADY_CARDS / cards)
    deck = Deck(deck.today, deck.studied * copies, deck.unseen * copies)
    limits = _multiplied(config.limits, copies)
    learner = SimulatedLearner(MemoryModel(weights), simulator_config)
    current = config.fsrs.desired_retention

    outlooks = []
    retentions = sorted({*RETENTIONS, current})
    for done, retention in enumerate(retentions, 1):
        fsrs = replace(config.fsrs, desired_retention=retention)
        run = simulate(deck, learner, replace(config, fsrs=fsrs, limits=limits), days, seed)
        reviews, minutes, remembered = (
            tuple((series / copies).round(3).tolist())
            for series in (run.reviews, run.seconds / 60, run.remembered)
        )
        outlooks.append(
            Outlook(
                retention=retention,
                reviews_per_day=fmean(reviews),
                minutes_per_day=fmean(minutes),
                remembered_mean=fmean(remembered),
                remembered_at_end=remembered[-1],
                days_over_limit=int((run.waiting > 0).sum()),
                reviews=reviews,
                minutes=minutes,
                remembered=remembered,
            )
        )
        progress(done / len(retentions))
    recommended, reason = recommend(outlooks, current)
    return Forecast(cards, is_example, current, recommended, reason, tuple(outlooks))


def recommend(outlooks: Sequence[Outlook], current: float) -> tuple[float, Reason]:
    own = next(each for each in outlooks if each.retention == current)
    if len(outlooks) > 1 and all(each.minutes == own.minutes for each in outlooks):
        return current, "no_effect"
    best = max(outlooks, key=_merit)
    if _merit(best) - _merit(own) < _WORTH_CHANGING:
        return current, "keep"
    if best.minutes_per_day >= own.minutes_per_day:
        return best.retention, "more_memory"
    remembers_more = best.remembered_mean >= own.remembered_mean
    return best.retention, "better_both" if remembers_more else "less_time"


def _merit(outlook: Outlook) -> float:
    remembered, minutes = max(outlook.remembered_mean, 1e-9), max(outlook.minutes_per_day, 1e-9)
    return TIME_WORTH * math.log(remembered) - math.log(minutes)


def _multiplied(limits: Limits, copies: int) -> Limits:
    return replace(
        limits,
        cards_per_day=limits.cards_per_day * copies,
        new_per_day=limits.new_per_day * copies,
        minutes_per_day=limits.minutes_per_day and limits.minutes_per_day * copies,
    )
