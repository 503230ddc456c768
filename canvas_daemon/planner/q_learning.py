"""Q-learning with a linear function: Q(deck, card) = weights · features(card)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import NamedTuple, TypeAlias

import numpy as np

from canvas_daemon.planner.environment import Environment
from canvas_daemon.planner.prediction import Predictor, RatedCards
from canvas_daemon.planner.selection import fill, ranked
from canvas_daemon.tuning.memory_model import Floats, Ints, Mask

Features: TypeAlias = Callable[[Predictor, RatedCards], Floats]
"""A row per feature and a column per card."""

_RECALL_BANDS = np.array([0.25, 0.5, 0.75])

OPTIONS = 4
"""How many of a state's best cards are kept. The maximum over a whole deck is taken over these."""

_REPLAY_CAPACITY = 20_000
_BATCH = 256
# Each of these decays from the first value to the second in the course of training.
_EXPLORATION = (1.0, 0.1)
_LEARNING_RATE = (0.2, 0.005)
_RIDGE = 1e-4


def shared_features(predictor: Predictor, cards: RatedCards) -> Floats:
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

    def features(predictor: Predictor, cards: RatedCards) -> Floats:
        return table[:, cards.slot * bands + _RECALL_BANDS.searchsorted(predictor.recall(cards))]

    return features


class Steps(NamedTuple):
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

    def sample(self, size: int, rng: np.random.Generator) -> Steps:
        """Never the newest step, whose next state is still to come."""
        at = rng.integers(self._added - len(self), self._added - 1, size) % self._capacity
        following = self._options[(at + 1) % self._capacity]
        return Steps(
            self._chosen[at], self._gain[at], self._seconds[at], following, self._final[at]
        )


@dataclass(frozen=True)
class QPolicy:
    predictor: Predictor
    features: Features
    weights: Floats

    def __call__(self, cards: RatedCards) -> Floats:
        return self.weights @ self.features(self.predictor, cards)


class Agent:
    """Learns from `sessions` study sessions in all, an episode at a time."""

    def __init__(self, start: QPolicy, discount: float, sessions: int, seed: int) -> None:
        self.policy = start
        self._discount = discount
        self._sessions, self._sessions_done = sessions, 0
        self._rng = np.random.default_rng(seed)
        self._replay = ReplayBuffer(_REPLAY_CAPACITY, len(start.weights))

    @property
    def exploration(self) -> float:
        """ε: the chance that the next card is drawn at random."""
        return self._decayed(*_EXPLORATION)

    def learn_from(self, environment: Environment) -> None:
        timed = environment.scenario.limit.seconds is not None
        for cards in environment.sessions():
            self._study(environment, cards)
            if len(self._replay) >= _BATCH:
                # A second is worth what it earns elsewhere, and nothing if time is not limited.
                self._update(price=self._replay.gain_per_second() if timed else 0)
            self._sessions_done += 1
        self._replay.end_episode()

    def _study(self, environment: Environment, cards: RatedCards) -> None:
        policy = self.policy
        features = policy.features(policy.predictor, cards).T
        options: list[Ints] = []
        order = self._epsilon_greedy(ranked(features @ policy.weights).tolist(), options)
        chosen = fill(order, policy.predictor.seconds(cards), environment.scenario.limit)
        gains, seconds = environment.step(cards.slot[chosen])
        for step, card in enumerate(chosen):
            self._replay.add(features[options[step]], features[card], gains[step], seconds[step])

    def _epsilon_greedy(self, best_first: list[int], options: list[Ints]) -> Iterator[int]:
        """Yields each next card, and notes in `options` the best ones that were open to it."""
        while best_first:
            options.append(np.array((best_first[:OPTIONS] * OPTIONS)[:OPTIONS]))
            explore = self._rng.random() < self.exploration
            yield best_first.pop(self._rng.integers(len(best_first)) if explore else 0)

    def _update(self, price: float) -> None:
        batch, weights = self._replay.sample(_BATCH, self._rng), self.policy.weights
        best_next = np.where(batch.final, 0, (batch.next_options @ weights).max(axis=1))
        target = batch.gain - price * batch.seconds + self._discount * best_next
        gradient = batch.chosen.T @ (target - batch.chosen @ weights) / _BATCH
        # Features that move together make plain gradient steps crawl; this rescales the step.
        spread = batch.chosen.T @ batch.chosen / _BATCH + _RIDGE * np.eye(len(gradient))
        step = np.linalg.solve(spread, gradient)
        self.policy = replace(self.policy, weights=weights + self._decayed(*_LEARNING_RATE) * step)

    def _decayed(self, first: float, last: float) -> float:
        return float(first * (last / first) ** min(self._sessions_done / self._sessions, 1))
