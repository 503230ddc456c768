"""A learner, a backlog and a course of training that are small enough for tests."""

from functools import cache

import msgspec
import numpy as np

from canvas_daemon.planner.day import plan_day
from canvas_daemon.planner.environment import Scenario
from canvas_daemon.planner.learners import FsrsLearner
from canvas_daemon.planner.prediction import Predictor
from canvas_daemon.planner.selection import Limit
from canvas_daemon.planner.training import Course, Trial, train
from canvas_daemon.planner.values import Candidate, Learner
from canvas_daemon.tuning.memory_model import DEFAULT_WEIGHTS
from canvas_daemon.tuning.simulator_config import SimulatorConfig

LEARNER = Learner(DEFAULT_WEIGHTS, SimulatorConfig(), desired_retention=0.9, maximum_interval=36500)
PREDICTOR = Predictor(LEARNER)
FORTNIGHT = Scenario(cards=400, limit=Limit(400, 120), sessions=range(14))
SHORT_COURSE = Course(FORTNIGHT, training=12, selection=1, held_out=4)
TRIAL = Trial(FORTNIGHT, PREDICTOR, FsrsLearner(LEARNER))


def backlog(size, seed=0):
    rng = np.random.default_rng(seed)
    return [
        Candidate(float(rng.lognormal(2.5)), rng.uniform(1, 10), overdue + 10, overdue)
        for overdue in rng.integers(0, 60, size).tolist()
    ]


def unrated(overdue=0):
    return Candidate(None, None, 0, overdue)


def plan(candidates, learner=LEARNER, **changes):
    usual = {"max_cards": 100, "seconds": 600, "policy": "greedy", "trained": None, "seed": 0}
    return plan_day(candidates, learner, **usual | changes)


@cache
def trained():
    return train(LEARNER, SHORT_COURSE)


def trained_but(**changes):
    return msgspec.json.encode(msgspec.json.decode(trained()) | changes)
