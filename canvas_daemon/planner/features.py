"""The numbers that describe a card to a linear Q-function."""

from collections.abc import Callable
from itertools import combinations_with_replacement
from typing import TypeAlias

import numpy as np

from canvas_daemon.planner.prediction import Cards, Predictor
from canvas_daemon.tuning.memory_model import Floats

Features: TypeAlias = Callable[[Predictor, Cards], Floats]
"""A row per feature and a column per card."""

_RECALL_BANDS = np.array([0.25, 0.5, 0.75])


def shared_features(predictor: Predictor, cards: Cards) -> Floats:
    """The same few for every card, so that one review teaches something about them all.

    A stored policy is a weight for each of these: changing them needs a new policy version.
    """
    gain = predictor.gain(cards)
    basis = (predictor.recall(cards), cards.difficulty / 10, 1 / (1 + cards.stability / 30))
    products = [a * b for a, b in combinations_with_replacement(basis, 2)]
    return np.array([np.ones_like(gain), gain, *basis, *products])


def one_hot_features(deck_size: int) -> Features:
    """The textbook's table: a weight for each card of one deck in each band of recall."""
    bands = len(_RECALL_BANDS) + 1
    table = np.eye(deck_size * bands)

    def features(predictor: Predictor, cards: Cards) -> Floats:
        return table[:, cards.slot * bands + _RECALL_BANDS.searchsorted(predictor.recall(cards))]

    return features
