"""Card histories as FSRS learns from them, and how well a set of weights predicts them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from canvas_daemon.study.days import Calendar
from canvas_daemon.tuning.memory_model import AGAIN, Ints, Mask, Memory, MemoryModel
from canvas_daemon.tuning.review_log import LEARNING, ReviewLog, run_heads, run_starts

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
        before = Memory(stability[turn - 1], difficulty[turn - 1])
        stability[turn], difficulty[turn] = model.next(before, elapsed[turn], rating[turn])
    recall = model.recall(stability[rows - 1], elapsed[rows]).clip(1e-4, 1 - 1e-4)
    return float(-np.log(np.where(rating[rows] == AGAIN, 1 - recall, recall)).mean())
