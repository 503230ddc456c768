"""Q-learning with a linear function: Q(deck, card) = weights · features(card)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from canvas_daemon.planner.environment import Environment
from canvas_daemon.planner.features import Features
from canvas_daemon.planner.prediction import Cards, Predictor
from canvas_daemon.planner.replay_buffer import OPTIONS, ReplayBuffer
from canvas_daemon.planner.selection import fill, ranked
from canvas_daemon.tuning.memory_model import Floats, Ints

_REPLAY_CAPACITY = 20_000
_BATCH = 256
# Each of these decays from the first value to the second in the course of training.
_EXPLORATION = (1.0, 0.1)
_LEARNING_RATE = (0.2, 0.005)
_RIDGE = 1e-4


@dataclass(frozen=True)
class QPolicy:
    predictor: Predictor
    features: Features
    weights: Floats

    def __call__(self, cards: Cards) -> Floats:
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

    def _study(self, environment: Environment, cards: Cards) -> None:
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
