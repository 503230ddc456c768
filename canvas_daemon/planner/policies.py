"""The interface of a policy, and the policies that need no training."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from canvas_daemon.planner.prediction import Cards, Predictor
from canvas_daemon.tuning.memory_model import Floats

Policy: TypeAlias = Callable[[Cards], Floats]
"""Gives each card a priority. The highest is reviewed first."""


def fixed_policies(predictor: Predictor, seed: int) -> dict[str, Policy]:
    rng = np.random.default_rng(seed)
    return {
        "random": lambda cards: rng.random(len(cards.slot)),
        "due": lambda cards: cards.overdue.astype(np.float64),
        "lowest_recall": lambda cards: -predictor.recall(cards),
        "highest_recall": predictor.recall,
        "greedy": lambda cards: predictor.gain(cards) / predictor.seconds(cards),
    }
