"""A bounded store of past reviews to learn from again."""

from typing import NamedTuple

import numpy as np

from canvas_daemon.tuning.memory_model import Floats, Mask

OPTIONS = 4
"""How many of a state's best cards are kept. The maximum over a whole deck is taken over these."""


class Batch(NamedTuple):
    chosen: Floats
    """The features of the card that was reviewed."""
    gain: Floats
    seconds: Floats
    next_options: Floats
    """The features of the best cards that could have followed it."""
    final: Mask
    """Nothing followed it: the episode ended."""


class ReplayBuffer:
    """A ring of steps in the order taken, so that each one's next state is the following entry."""

    def __init__(self, capacity: int, features: int) -> None:
        self._capacity = capacity
        self._added = 0
        self._chosen = np.zeros((capacity, features))
        self._options = np.zeros((capacity, OPTIONS, features))
        self._gain = np.zeros(capacity)
        self._seconds = np.zeros(capacity)
        self._final = np.zeros(capacity, dtype=np.bool_)

    def __len__(self) -> int:
        return min(self._added, self._capacity)

    def add(self, options: Floats, chosen: Floats, gain: float, seconds: float) -> None:
        at = self._added % self._capacity
        self._options[at], self._chosen[at] = options, chosen
        self._gain[at], self._seconds[at], self._final[at] = gain, seconds, False
        self._added += 1

    def end_episode(self) -> None:
        self._final[(self._added - 1) % self._capacity] = True

    def gain_per_second(self) -> float:
        return float(self._gain.sum() / self._seconds.sum())

    def sample(self, size: int, rng: np.random.Generator) -> Batch:
        """Never the newest step, whose next state is still to come."""
        at = rng.integers(self._added - len(self), self._added - 1, size) % self._capacity
        following = self._options[(at + 1) % self._capacity]
        return Batch(
            self._chosen[at], self._gain[at], self._seconds[at], following, self._final[at]
        )
