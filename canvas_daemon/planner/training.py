"""Trains a policy, and finds out on seeds it has never seen whether it beats greedy."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from canvas_daemon.planner.comparison import percent_more
from canvas_daemon.planner.environment import BACKLOG, Environment, Result, Scenario
from canvas_daemon.planner.learners import LearnerModel
from canvas_daemon.planner.prediction import Policy, Predictor, fixed_policies
from canvas_daemon.planner.q_learning import Agent, Features, QPolicy, shared_features
from canvas_daemon.planner.stored_policy import StoredPolicy, fingerprint
from canvas_daemon.planner.values import Learner

# Each use has seeds of its own, so no figure comes from a deck that shaped what it measures.
TRAINING_SEEDS = range(100_000, 200_000)
SELECTION_SEEDS = range(200_000, 300_000)
HELD_OUT_SEEDS = range(300_000, 400_000)
EVALUATION_SEEDS = range(400_000, 500_000)

_DISCOUNTS = (0.0, 0.5)

Progress: TypeAlias = Callable[[str, int, int], None]
"""Is told the stage, the seeds done in it, and the seeds it has in all."""


class Course(NamedTuple):
    """A scenario, and how many of its episodes each stage of training gets."""

    scenario: Scenario = BACKLOG
    training: int = 5
    selection: int = 3
    held_out: int = 8


USUAL_COURSE = Course()


def counted(seeds: Sequence[int], stage: str, progress: Progress | None) -> Iterator[int]:
    for done, seed in enumerate(seeds, 1):
        yield seed
        if progress:
            progress(stage, done, len(seeds))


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
    trial = Trial(course.scenario, predictor, predictor.fsrs)
    discount, policy = learn(trial, course, shared_features, "Training", progress)
    rival = fixed_policies(predictor, seed=0)["greedy"]
    ours, greedy = [], []
    for seed in counted(HELD_OUT_SEEDS[: course.held_out], "Comparing with greedy", progress):
        ours.append(trial.play(policy, seed).remembered)
        greedy.append(trial.play(rival, seed).remembered)
    return StoredPolicy(
        version=1,
        learner=fingerprint(learner),
        discount=discount,
        weights=tuple(policy.weights.tolist()),
        held_out_seeds=course.held_out,
        percent_more_than_greedy=percent_more(ours, greedy),
    ).encode()


def untrained(trial: Trial, features: Features) -> QPolicy:
    """The small random weights that training starts from."""
    any_card = trial._replace(scenario=trial.scenario._replace(due_only=False))
    cards = next(any_card.start(seed=0).sessions())
    weights = np.random.default_rng(0).normal(0, 0.01, len(features(trial.predictor, cards)))
    return QPolicy(trial.predictor, features, weights)


def learn(
    trial: Trial, course: Course, features: Features, title: str, progress: Progress | None
) -> tuple[float, QPolicy]:
    """Trains once for each discount. Returns the one that does best on the selection seeds."""
    start, sessions = untrained(trial, features), course.training * len(trial.scenario.sessions)
    agents = {discount: Agent(start, discount, sessions, seed=0) for discount in _DISCOUNTS}
    remembered = dict.fromkeys(agents, 0.0)
    seeds = [*TRAINING_SEEDS[: course.training], *SELECTION_SEEDS[: course.selection]]
    for seed in counted(seeds, title, progress):
        for discount, agent in agents.items():
            if seed in TRAINING_SEEDS:
                agent.learn_from(trial.start(seed))
            else:
                remembered[discount] += trial.play(agent.policy, seed).remembered
    best = max(agents, key=remembered.__getitem__)
    return best, agents[best].policy
