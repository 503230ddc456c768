"""Extracts a simulator config from a review log, with the same results as fsrs-rs and Anki."""

from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from canvas_daemon.study.days import MINUTE, SECOND, Calendar
from canvas_daemon.tuning.memory_model import AGAIN, Floats, Ints, Mask
from canvas_daemon.tuning.review_log import (
    LEARNING,
    RELEARNING,
    REVIEW,
    UNKNOWN,
    Codes,
    ReviewLog,
    run_heads,
    run_starts,
)
from canvas_daemon.tuning.simulator_config import SimulatorConfig

_WALKED_AWAY = 20 * MINUTE
# The defaults weigh as much as this many observations.
_PRIOR = 50


def mistimed(log: ReviewLog) -> Mask:
    """Reviews that took no time or far too long. One that was never timed is not among them."""
    return np.asarray((log.duration == 0) | (log.duration >= _WALKED_AWAY))


def extract_config(log: ReviewLog, calendar: Calendar, *, smooth: bool = True) -> SimulatorConfig:
    """Pass `log.calendar(learners)` to use the export's own day start.

    Reviews of unknown duration count towards the probabilities, and not towards the costs.
    """
    default = SimulatorConfig()
    if not len(log):
        return default
    kept = ~mistimed(log)
    rating, state, duration = log.rating[kept], log.states()[kept], log.duration[kept]

    # A session is one card on one study day, classed by its first row.
    opens = run_starts(log.card[kept], log.days(calendar)[kept])
    heads = run_heads(opens)
    learning, reviewing = state[heads] == LEARNING, state[heads] == REVIEW
    relearning = reviewing & (rating[heads] == AGAIN)

    counts = {
        "first_rating_prob": _or_ones(_rating_counts(rating[opens & learning])),
        "review_rating_prob": _or_ones(_rating_counts(rating[opens & reviewing])[1:]),
        "learning_step_transitions": _transition_counts(rating, learning & ~opens),
        "relearning_step_transitions": _transition_counts(rating, relearning & ~opens),
    }
    fields: dict[str, Any] = {}
    for name, count in counts.items():
        total = count.sum(axis=-1, keepdims=True)
        shares = _blend(count / total, total, getattr(default, name)) if smooth else count / total
        fields[name] = shares.astype(np.float64).round(8).tolist()

    costs, timed = _mean_costs(state, rating, duration)
    if smooth:
        hundredths = _blend(costs, timed, default.state_rating_costs) * np.float32(100)
        costs = np.floor(hundredths.astype(np.float64) + 0.5) / 100
    return msgspec.convert(fields | {"state_rating_costs": costs.tolist()}, SimulatorConfig)


def _rating_counts(ratings: Codes) -> Ints:
    return np.bincount(ratings, minlength=5)[1:]


def _or_ones(counts: Ints) -> Ints:
    return counts if counts.any() else np.ones_like(counts)


def _transition_counts(rating: Codes, follows: Mask) -> Ints:
    """Pairs of consecutive ratings, plus one in every cell. Easy ends a session: it has no row."""
    rows = np.flatnonzero(follows)
    pairs = 4 * (rating[rows - 1] - 1) + rating[rows] - 1
    return np.bincount(pairs, minlength=16).reshape(4, 4)[:3] + 1


def _mean_costs(state: Codes, rating: Codes, duration: NDArray[np.int32]) -> tuple[Floats, Ints]:
    """Mean seconds by state and rating, floored to the millisecond, and the rows behind each."""
    timed = (duration != UNKNOWN) & (state <= RELEARNING)
    cells = 4 * state[timed] + rating[timed] - 1
    counts = np.bincount(cells, minlength=12).reshape(3, 4)
    totals = np.bincount(cells, weights=duration[timed], minlength=12).reshape(3, 4)
    return totals // np.maximum(counts, 1) / SECOND, counts


def _blend(own: Floats, count: Ints, default: Any) -> NDArray[np.float32]:
    # Single precision, as upstream, so that a cost near a half rounds the same way.
    weight = count.astype(np.float32) / (count + _PRIOR).astype(np.float32)
    blended = weight * own.astype(np.float32) + (1 - weight) * np.array(default, np.float32)
    return np.asarray(blended, np.float32)
