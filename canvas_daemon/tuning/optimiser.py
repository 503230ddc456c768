"""Fits FSRS weights to earlier reviews, and adopts them only if they predict later ones better.

fsrs-rs holds the GIL while it fits, so `optimise` belongs in a worker process.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import fsrs_rs_python as fsrs_rs
import numpy as np
from fsrs.scheduler import LOWER_BOUNDS_PARAMETERS, UPPER_BOUNDS_PARAMETERS

from canvas_daemon.study.days import Calendar
from canvas_daemon.tuning.memory_model import AGAIN, Ints, Mask, MemoryModel, Traces
from canvas_daemon.tuning.optimisation import Optimisation
from canvas_daemon.tuning.review_log import LEARNING, ReviewLog, run_heads, run_starts

# The latest fifth is held out. A long log needs no more than the cap, and trains on the rest.
_HELD_OUT_SHARE = 0.2
_MOST_HELD_OUT = 20_000
_FEWEST_REVIEWS = 50
# A smaller gain is rounding, and not worth moving every due date.
_LEAST_GAIN = 1e-4
# With one relearning step, these give the weights that Anki gives.
_EPOCHS = 8

# fsrs-rs ignores longer histories too.
_LONGEST_HISTORY = 256


class Histories(NamedTuple):
    """Reviews, sorted by card and time."""

    card: Ints
    at: Ints
    rating: Ints
    elapsed: Ints
    """Study days since the card's review before."""
    position: Ints
    """The number of the card's reviews before this one."""

    def predictable(self) -> Ints:
        """The rows that test a memory from an earlier day, oldest first."""
        rows = np.flatnonzero(self.elapsed > 0)
        return rows[self.at[rows].argsort(kind="stable")]


def histories_of(log: ReviewLog, calendar: Calendar) -> Histories:
    """As in Anki, a history starts where the card was last learned afresh, or is left out."""
    learning = (log.states() == LEARNING)[log.trains]
    log = log.select(log.trains)
    log = log.select(_since_last_learning(log.card, learning))
    position = np.arange(len(log)) - run_heads(run_starts(log.card))
    days = log.days(calendar)
    elapsed = np.where(position > 0, days - np.roll(days, 1), 0)
    columns = (log.card, log.at, log.rating.astype(np.int64), elapsed, position)
    return Histories(*(column[position < _LONGEST_HISTORY] for column in columns))


def _since_last_learning(card: Ints, learning: Mask) -> Mask:
    card_starts = run_starts(card)
    card_index = np.cumsum(card_starts) - 1
    afresh = np.flatnonzero(learning & run_starts(card, learning))
    start = np.full(np.count_nonzero(card_starts), -1)
    np.maximum.at(start, card_index[afresh], afresh)
    start[start < 0] = len(card)
    return np.asarray(np.arange(len(card)) >= start[card_index])


def log_loss(histories: Histories, weights: Sequence[float], rows: Ints) -> float:
    """The mean surprise at passing or failing `rows`, each predicted from all that came before."""
    model = MemoryModel(weights)
    _, _, rating, elapsed, position = histories
    stability, difficulty = model.first(rating)
    # Every card's second review is replayed at once, then every third, and so on.
    by_position = position.argsort(kind="stable")
    for turn in np.split(by_position, np.cumsum(np.bincount(position))[:-1])[1:]:
        before = Traces(stability[turn - 1], difficulty[turn - 1])
        stability[turn], difficulty[turn] = model.next(before, elapsed[turn], rating[turn])
    recall = model.recall(stability[rows - 1], elapsed[rows]).clip(1e-4, 1 - 1e-4)
    return float(-np.log(np.where(rating[rows] == AGAIN, 1 - recall, recall)).mean())


def optimise(
    log: ReviewLog,
    calendar: Calendar,
    current: Sequence[float],
    min_reviews: int = 100,
    progress: Callable[[float], None] = lambda share_done: None,
) -> Optimisation:
    """The weights adopted are the very ones that passed the test; they are not fitted again."""
    current = tuple(current)
    histories = histories_of(log, calendar)
    earlier, later = split(histories)
    reviews, needed = len(earlier) + len(later), max(min_reviews, _FEWEST_REVIEWS)
    if reviews < needed:
        return Optimisation("too_few", current, reviews, needed)
    progress(0.2)
    fitted = fit(histories, earlier)
    if fitted is None:
        return Optimisation("failed", current, reviews, needed)
    before, after = log_loss(histories, current, later), log_loss(histories, fitted, later)
    progress(1.0)
    if after < before - _LEAST_GAIN:
        return Optimisation("adopted", fitted, reviews, needed, len(later), before, after)
    return Optimisation("no_better", current, reviews, needed, len(later), before, after)


def split(histories: Histories) -> tuple[Ints, Ints]:
    """The rows to fit, and the later rows to test on."""
    rows = histories.predictable()
    boundary = len(rows) - min(int(len(rows) * _HELD_OUT_SHARE), _MOST_HELD_OUT)
    return rows[:boundary], rows[boundary:]


def fit(histories: Histories, rows: Ints) -> tuple[float, ...] | None:
    """The weights that best predict `rows`, or None if fsrs-rs can make nothing of them."""
    # Few pairs of rating and interval are distinct, and making each once saves most of the time.
    pairs, pair_of_row = np.unique(histories.elapsed * 5 + histories.rating, return_inverse=True)
    distinct = [fsrs_rs.FSRSReview(pair % 5, pair // 5) for pair in pairs.tolist()]
    reviews = [distinct[index] for index in pair_of_row.tolist()]
    spans = zip((rows - histories.position[rows]).tolist(), (rows + 1).tolist(), strict=True)
    items = [fsrs_rs.FSRSItem(reviews[start:end]) for start, end in spans]
    try:
        weights = fsrs_rs.FSRS(fsrs_rs.DEFAULT_PARAMETERS).compute_parameters(
            items,
            card_ids=histories.card[rows].tolist(),
            num_relearning_steps=1,
            training_config=fsrs_rs.TrainingConfig(num_epochs=_EPOCHS),
        )
    except BaseException as error:
        # A Rust panic is a BaseException, and its class cannot be imported.
        if isinstance(error, ValueError) or type(error).__name__ == "PanicException":
            return None
        raise
    if len(weights) != len(LOWER_BOUNDS_PARAMETERS) or not np.isfinite(weights).all():
        return None
    # Single precision can land just outside the bounds that the fsrs package enforces.
    return tuple(np.clip(weights, LOWER_BOUNDS_PARAMETERS, UPPER_BOUNDS_PARAMETERS).tolist())
