"""Fits FSRS weights to earlier reviews, and adopts them only if they predict later ones better.

fsrs-rs holds the GIL while it fits, so `optimise` belongs in a worker process.
"""

from collections.abc import Callable, Sequence

import fsrs_rs_python as fsrs_rs
import numpy as np
from fsrs.scheduler import LOWER_BOUNDS_PARAMETERS, UPPER_BOUNDS_PARAMETERS

from canvas_daemon.study.days import Calendar
from canvas_daemon.tuning.histories import Histories, histories_of, log_loss
from canvas_daemon.tuning.memory_model import Ints
from canvas_daemon.tuning.optimisation import Optimisation
from canvas_daemon.tuning.review_log import ReviewLog

# The latest fifth is held out. A long log needs no more than the cap, and trains on the rest.
_HELD_OUT_SHARE = 0.2
_MOST_HELD_OUT = 20_000
_FEWEST_REVIEWS = 50
# A smaller gain is rounding, and not worth moving every due date.
_LEAST_GAIN = 1e-4
# With one relearning step, these give the weights that Anki gives.
_EPOCHS = 8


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
    progress(0.05)
    fitted = fit(histories, earlier, lambda share: progress(0.05 + 0.9 * share))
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


def fit(
    histories: Histories, rows: Ints, progress: Callable[[float], None] = lambda share_done: None
) -> tuple[float, ...] | None:
    """The weights that best predict `rows`, or None if fsrs-rs can make nothing of them."""
    # Few pairs of rating and interval are distinct, and making each once saves most of the time.
    pairs, pair_of_row = np.unique(histories.elapsed * 5 + histories.rating, return_inverse=True)
    distinct = [fsrs_rs.FSRSReview(pair % 5, pair // 5) for pair in pairs.tolist()]
    reviews = [distinct[index] for index in pair_of_row.tolist()]
    spans = zip((rows - histories.position[rows]).tolist(), (rows + 1).tolist(), strict=True)
    items = [fsrs_rs.FSRSItem(reviews[start:end]) for start, end in spans]
    progress(0.2)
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
    progress(1.0)
    if len(weights) != len(LOWER_BOUNDS_PARAMETERS) or not np.isfinite(weights).all():
        return None
    # Single precision can land just outside the bounds that the fsrs package enforces.
    return tuple(np.clip(weights, LOWER_BOUNDS_PARAMETERS, UPPER_BOUNDS_PARAMETERS).tolist())
