"""Joins review logs that overlap, so that each review counts once."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from canvas_daemon.study.days import SECOND
from canvas_daemon.tuning.memory_model import Ints, Mask
from canvas_daemon.tuning.review_log import ReviewLog, run_heads, run_starts


def merge(logs: Sequence[ReviewLog]) -> ReviewLog:
    """One review is one card at one instant, and keeps all that any log knows about it.

    Where two logs disagree, and for the day start, the later in `logs` is believed.
    """
    return reduce(_merge_pair, logs, ReviewLog())


def _merge_pair(old: ReviewLog, new: ReviewLog) -> ReviewLog:
    day_start = new.day_start or old.day_start
    columns = {
        name: np.concatenate((column, getattr(new, name))) for name, column in old.columns().items()
    }
    card, rating = columns["card"], columns["rating"]
    is_new = np.arange(len(card)) >= len(old)
    at = columns["at"] = _restore_milliseconds(card, columns["at"], rating, is_new)
    # A log with coarse times can hold several reviews of a card at one instant: pair them in turn.
    turn = np.arange(len(card)) - run_heads(run_starts(is_new, card, at))
    order = np.lexsort((turn, at, card))
    again = np.flatnonzero(~run_starts(card[order], at[order], turn[order]))
    dropped, kept = order[again - 1], order[again]
    for name in ("duration", "state"):
        column = columns[name]
        column[kept] = np.where(column[kept] < 0, column[dropped], column[kept])
    columns["trains"][kept] &= columns["trains"][dropped]
    rows = np.delete(order, again - 1)
    return ReviewLog.from_columns({name: each[rows] for name, each in columns.items()}, day_start)


def _restore_milliseconds(card: Ints, at: Ints, rating: Ints, is_new: Mask) -> Ints:
    """Gives a review timed in whole seconds the exact time that the other log has for it."""
    coarse = at % SECOND == 0
    if not coarse.any():
        return at
    order = np.lexsort((at, card))
    restored = at.copy()
    # Seconds may have been rounded up or cut down, so the twin can lie on either side.
    for rows, twins in ((order[1:], order[:-1]), (order[:-1], order[1:])):
        same = (card[rows] == card[twins]) & (rating[rows] == rating[twins])
        same &= (is_new[rows] != is_new[twins]) & (abs(at[rows] - at[twins]) < SECOND)
        same &= coarse[rows]
        restored[rows[same]] = at[twins[same]]
    return restored
