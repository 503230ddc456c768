"""Trains a policy, and finds out on seeds it has never seen whether it beats greedy."""

from collections.abc import Callable, Iterable, Iterator
from statistics import fmean
from typing import NamedTuple, TypeAlias

import numpy as np

from canvas_daemon.planner.comparison import percent_more
from canvas_daemon.planner.environment import BACKLOG, Environment, Result, Scenario
from canvas_daemon.planner.features import Features, shared_features
from canvas_daemon.planner.learners import FsrsLearner, LearnerModel
from canvas_daemon.planner.policies import Policy, fixed_policies
from canvas_daemon.planner.prediction import Predictor
from canvas_daemon.planner.q_learning import Agent, QPolicy
from canvas_daemon.planner.stored_policy import StoredPolicy, fingerprint
from canvas_daemon.planner.values import Learner

# Each use has seeds of its own, so no figure comes from a deck that shaped what it measures.
TRAINING_SEEDS = range(100_000, 200_000)
SELECTION_SEEDS = range(200_000, 300_000)
HELD_OUT_SEEDS = range(300_000, 400_000)
EVALUATION_SEEDS = range(400_000, 500_000)

_DISCOUNTS = (0.0, 0.5)

Progress: TypeAlias = Callable[[str, int, int], None]
"""Is told the stage, the episodes done in it, and the episodes it has in all."""


class Course(NamedTuple):
    """A scenario, and how many of its episodes each stage of training gets."""

    scenario: Scenario = BACKLOG
    training: int = 5
    selection: int = 3
    held_out: int = 8


USUAL_COURSE = Course()


class Stage:
    """Counts episodes for a progress bar."""

    def __init__(self, name: str, episodes: int, progress: Progress | None) -> None:
        self._name, self._episodes, self._progress = name, episodes, progress
        self._done = 0

    def count(self, seeds: Iterable[int]) -> Iterator[int]:
        for seed in seeds:
            yield seed
            self._done += 1
            if self._progress:
                self._progress(self._name, self._done, self._episodes)


class Trial(NamedTuple):
    """A scenario and the learner who lives through it."""

    scenario: Scenario
    predictor: Predictor
    model: LearnerModel

    def start(self, seed: int) -> Environment:
        return Environment(self.scenario, self.predictor, self.model, seed)

    def play(self, policy: Policy, seed: int) -> Result:
        """As a vault would run it. A single place a day leaves none to reserve."""
        return self.start(seed).play(policy, reserve_places=self.scenario.limit.cards > 1)


def train(
    learner: Learner, course: Course = USUAL_COURSE, progress: Progress | None = None
) -> bytes:
    """The content of a policy file. The same learner always gets the same one."""
    predictor = Predictor(learner)
    trial = Trial(course.scenario, predictor, FsrsLearner(learner))
    discount, policy = learn(trial, course, untrained(trial, shared_features), "Training", progress)
    stage = Stage("Comparing with greedy", 2 * course.held_out, progress)
    seeds = HELD_OUT_SEEDS[: course.held_out]
    ours, greedy = (
        [trial.play(each, seed).remembered for seed in stage.count(seeds)]
        for each in (policy, fixed_policies(predictor, seed=0)["greedy"])
    )
    return StoredPolicy(
        version=1,
        learner=fingerprint(learner),
        discount=discount,
        weights=tuple(policy.weights.tolist()),
        held_out_seeds=len(seeds),
        percent_more_than_greedy=percent_more(ours, greedy),
    ).encode()


def untrained(trial: Trial, features: Features) -> QPolicy:
    """The small random weights that training starts from."""
    any_card = trial._replace(scenario=trial.scenario._replace(due_only=False))
    cards = next(any_card.start(seed=0).sessions())
    weights = np.random.default_rng(0).normal(0, 0.01, len(features(trial.predictor, cards)))
    return QPolicy(trial.predictor, features, weights)


def learn(
    trial: Trial, course: Course, start: QPolicy, title: str, progress: Progress | None
) -> tuple[float, QPolicy]:
    """Trains once for each discount. Returns the one that does best on the selection seeds."""
    stage = Stage(title, len(_DISCOUNTS) * (course.training + course.selection), progress)
    policies = {}
    for discount in _DISCOUNTS:
        agent = Agent(start, discount, course.training * len(trial.scenario.sessions), seed=0)
        for seed in stage.count(TRAINING_SEEDS[: course.training]):
            agent.learn_from(trial.start(seed))
        policies[discount] = agent.policy

    def remembered(discount: float) -> float:
        seeds = stage.count(SELECTION_SEEDS[: course.selection])
        return fmean(trial.play(policies[discount], seed).remembered for seed in seeds)

    best = max(policies, key=remembered)
    return best, policies[best]
