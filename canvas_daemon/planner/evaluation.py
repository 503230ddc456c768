"""Every policy, played out on seeds that training never sees, under both learner models.

Q-learning is trained as in a vault, on the FSRS learner alone. So its rows under the other model
show what is left of its lead when FSRS is wrong about the learner.
"""

from collections.abc import Mapping, Sequence
from statistics import fmean

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from canvas_daemon.planner.comparison import Estimate, percent_more, share_of_gap
from canvas_daemon.planner.environment import BACKLOG, SMALL_DECK, Environment, Result, Scenario
from canvas_daemon.planner.learners import CurveLearner, FsrsLearner
from canvas_daemon.planner.optimal import expected_remembered
from canvas_daemon.planner.prediction import Policy, Predictor, fixed_policies
from canvas_daemon.planner.q_learning import one_hot_features, shared_features
from canvas_daemon.planner.training import (
    EVALUATION_SEEDS,
    USUAL_COURSE,
    Course,
    Progress,
    Trial,
    counted,
    learn,
    untrained,
)
from canvas_daemon.planner.values import Learner

BACKLOG_SEEDS = 8
SMALL_DECK_SEEDS = 200
SMALL_COURSE = Course(SMALL_DECK, training=400, selection=50)

_RIVALS = ("random", "due", "greedy", "untrained")
_BUDGET_MULTIPLES = (0.5, 1.0, 1.5, 2.5)


class Row(Struct, frozen=True, omit_defaults=True):
    learner: str
    policy: str
    remembered: float
    """Cards remembered on an average day of the year."""
    seeds: int
    percent_more_than: dict[str, Estimate]
    remembered_at_end: float | None = None
    minutes_spent: float | None = None
    random_needs_minutes: float | None = None
    """The daily limit at which random order remembers as much, if within the range tried."""
    percent_of_gap_to_optimal: Estimate | None = None


def trained_policies(
    learner: Learner, course: Course = USUAL_COURSE, progress: Progress | None = None
) -> dict[str, Policy]:
    """Q-learning as `train` would store it, and the weights that it started from."""
    trial = Trial(course.scenario, Predictor(learner), FsrsLearner(learner))
    _, policy = learn(trial, course, shared_features, "Training", progress)
    return {"q_learning": policy, "untrained": untrained(trial, shared_features)}


def evaluate_backlog(
    learner: Learner,
    trained: Mapping[str, Policy],
    scenario: Scenario = BACKLOG,
    seeds: int = BACKLOG_SEEDS,
    progress: Progress | None = None,
) -> list[Row]:
    predictor, rows = Predictor(learner), []
    assert scenario.limit.seconds
    budgets = [multiple * scenario.limit.seconds / 60 for multiple in _BUDGET_MULTIPLES]
    for model in (predictor.fsrs, CurveLearner()):
        trial = Trial(scenario, predictor, model)
        stage = f"Playing the {model.name} learner"
        played: dict[str, list[Result]] = {}
        at_random = []
        for seed in counted(EVALUATION_SEEDS[:seeds], stage, progress):
            for name, policy in {**fixed_policies(predictor, seed), **trained}.items():
                # The simple orders are baselines, so they are played pure.
                reserve = name == "greedy" or name in trained
                end = trial.start(seed).play(policy, reserve_places=reserve)
                played.setdefault(name, []).append(end)
            at_random.append([_at_random(trial, minutes, seed) for minutes in budgets])
        remembered = {name: [end.remembered for end in ends] for name, ends in played.items()}
        by_budget = np.mean(at_random, axis=0).tolist()
        rows += [
            replace(
                _row(model.name, name, remembered),
                remembered_at_end=fmean(end.remembered_at_end for end in ends),
                minutes_spent=fmean(end.seconds_spent for end in ends)
                / 60
                / len(scenario.sessions),
                random_needs_minutes=minutes_needed(fmean(remembered[name]), budgets, by_budget),
            )
            for name, ends in played.items()
        ]
    return rows


def evaluate_small_deck(
    learner: Learner,
    trained: Mapping[str, Policy],
    course: Course = SMALL_COURSE,
    seeds: int = SMALL_DECK_SEEDS,
    progress: Progress | None = None,
) -> list[Row]:
    """Adds `optimal`, and two agents that train on small decks and differ only in features."""
    predictor, rows = Predictor(learner), []
    trial = Trial(course.scenario, predictor, predictor.fsrs)
    kinds = {"shared": shared_features, "one_hot": one_hot_features(course.scenario.cards)}
    agents = dict(trained)
    for kind, features in kinds.items():
        title = f"Training {kind} features"
        _, agents[f"q_{kind}"] = learn(trial, course, features, title, progress)
    for model in (predictor.fsrs, CurveLearner()):
        stage = f"Solving for the {model.name} learner"
        decks = [
            expected_remembered(
                Environment(course.scenario, predictor, model, seed),
                fixed_policies(predictor, seed) | agents,
            )
            for seed in counted(EVALUATION_SEEDS[:seeds], stage, progress)
        ]
        remembered = {name: [deck[name] for deck in decks] for name in decks[0]}
        for name, ours in remembered.items():
            closed = share_of_gap(ours, remembered["random"], remembered["optimal"])
            rows.append(
                replace(_row(model.name, name, remembered), percent_of_gap_to_optimal=closed)
            )
    return rows


def minutes_needed(
    target: float, minutes: Sequence[float], remembered: Sequence[float]
) -> float | None:
    """Reads a budget off a curve. Memory grows roughly with the logarithm of time spent."""
    if not remembered[0] <= target <= remembered[-1] or sorted(set(remembered)) != list(remembered):
        return None
    return float(np.exp(np.interp(target, remembered, np.log(minutes))))


def _at_random(trial: Trial, minutes: float, seed: int) -> float:
    start = trial._replace(scenario=trial.scenario.with_minutes(minutes)).start(seed)
    return start.play(
        fixed_policies(trial.predictor, seed)["random"], reserve_places=False
    ).remembered


def _row(learner: str, policy: str, remembered: Mapping[str, Sequence[float]]) -> Row:
    ours = remembered[policy]
    against = {rival: percent_more(ours, remembered[rival]) for rival in _RIVALS}
    return Row(learner, policy, fmean(ours), len(ours), against)
