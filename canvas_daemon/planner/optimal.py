"""The exact best card, by trying every future. Only a deck of a few cards can be solved."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from canvas_daemon.planner.environment import Environment
from canvas_daemon.planner.learners import RATINGS
from canvas_daemon.planner.prediction import Policy, RatedCards, recall_days_gained
from canvas_daemon.tuning.memory_model import Floats, Ints, Traces

_MOST_FUTURES = 10_000_000


class _Decks(NamedTuple):
    """Possible states of one deck: a row for each, and a column per card."""

    stability: Floats
    difficulty: Floats
    strength: Floats
    last: Ints


class Optimal:
    """Knows the learner's true memory and when study ends, but not how a review will turn out."""

    def __init__(self, environment: Environment) -> None:
        scenario = environment.scenario
        futures = (len(RATINGS) * scenario.cards) ** len(scenario.sessions)
        if scenario.limit.cards != 1 or scenario.due_only or futures > _MOST_FUTURES:
            raise ValueError("Only a small deck, with any one card a session, can be solved.")
        self._environment = environment

    def __call__(self, cards: RatedCards) -> Floats:
        """The recall-days to expect from reviewing each card now and choosing perfectly after."""
        now = self._environment
        deck = _Decks(now.stability[None], now.difficulty[None], now.strength[None], now.last[None])
        values: Floats = self._values(deck, [d for d in now.scenario.sessions if d >= now.day])[0]
        return values

    def _values(self, decks: _Decks, sessions: list[int]) -> Floats:
        model, day = self._environment.model, sessions[0]
        strength, elapsed = decks.strength.ravel(), day - decks.last.ravel()
        before = Traces(decks.stability.ravel(), decks.difficulty.ravel())
        after = self._environment.predictor.fsrs.next(before, elapsed, RATINGS)
        strengthened = model.next_strength(strength, RATINGS, after.stability)
        days_left = self._environment.scenario.days - day
        values = recall_days_gained(model, strength, elapsed, strengthened, days_left)
        chances = model.chances(strength, elapsed)
        if sessions[1:]:
            rating, action = chances.nonzero()
            deck, card = np.divmod(action, decks.last.shape[1])
            futures, rows = _Decks._make(column[deck] for column in decks), np.arange(len(deck))
            futures.stability[rows, card] = after.stability[rating, action]
            futures.difficulty[rows, card] = after.difficulty[rating, action]
            futures.strength[rows, card] = strengthened[rating, action]
            futures.last[rows, card] = day
            values[rating, action] += self._values(futures, sessions[1:]).max(axis=1)
        expected: Floats = (chances * values).sum(axis=0)
        return expected.reshape(decks.last.shape)


def expected_remembered(start: Environment, policies: Mapping[str, Policy]) -> dict[str, float]:
    """What each policy, and `optimal`, would remember of one small deck.

    A policy is played out and charged the exact cost of each choice that is not the best. On
    average that equals its score, but without the luck that would swamp a deck of five cards.
    """
    days = start.scenario.days
    opening = Optimal(start)(next(start.sessions()))
    best = start.remembered + float(opening.max()) / days
    remembered = {}
    for name, policy in policies.items():
        environment, regret = start.copy(), 0.0
        for session, cards in enumerate(environment.sessions()):
            values = Optimal(environment)(cards) if session else opening
            card = policy(cards).argmax()
            regret += float(values.max() - values[card])
            environment.step(cards.slot[[card]])
        remembered[name] = best - regret / days
    return remembered | {"optimal": best}
