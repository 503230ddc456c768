from itertools import combinations
from statistics import fmean

import numpy as np
import pytest

from canvas_daemon.planner import training
from canvas_daemon.planner.q_learning import OPTIONS, Agent, QPolicy, ReplayBuffer, shared_features
from canvas_daemon.planner.selection import Limit
from canvas_daemon.planner.stored_policy import read_policy
from canvas_daemon.planner.training import train, untrained
from tests.planner.backlogs import LEARNER, PREDICTOR, SHORT_COURSE, TRIAL, trained


def test_training_turns_random_weights_into_a_policy_that_beats_due_date_order():
    learned = QPolicy(PREDICTOR, shared_features, np.array(read_policy(trained()).weights))
    ours, before, due = (
        fmean(TRIAL.play(policy, seed).remembered for seed in range(8))
        for policy in (learned, untrained(TRIAL, shared_features), lambda cards: cards.overdue)
    )
    assert ours > max(before, due)


def test_training_repeats_exactly_and_reports_each_stage_to_its_end():
    stages = {}
    again = train(
        LEARNER, SHORT_COURSE, lambda stage, done, total: stages.update({stage: done / total})
    )
    assert again == trained()
    assert stages == {"Training": 1, "Comparing with greedy": 1}


def test_no_seed_serves_two_purposes():
    kinds = [seeds for name, seeds in vars(training).items() if name.endswith("_SEEDS")]
    assert len(kinds) == 4
    assert all(a.stop <= b.start or b.stop <= a.start for a, b in combinations(kinds, 2))


def test_a_discount_adds_the_worth_of_later_reviews_and_exploration_dies_down():
    untimed = TRIAL._replace(scenario=TRIAL.scenario._replace(limit=Limit(10, None)))
    constant = QPolicy(PREDICTOR, lambda _, cards: np.ones((1, len(cards.slot))), np.zeros(1))
    worth = {}
    for discount in (0, 0.5):
        agent = Agent(constant, discount, sessions=14 * 20, seed=0)
        assert agent.exploration == 1
        for seed in range(20):
            agent.learn_from(untimed.start(seed))
        assert agent.exploration == pytest.approx(0.1)
        worth[discount] = agent.policy.weights[0]
    assert worth[0.5] == pytest.approx(worth[0] / (1 - 0.5), rel=0.05)


def test_replay_forgets_the_oldest_steps_and_keeps_each_with_its_successor():
    replay = ReplayBuffer(capacity=5, features=1)
    for step in range(12):
        replay.add(np.full((OPTIONS, 1), step), np.array([step]), gain=step, seconds=1)
        if step in (3, 9):
            replay.end_episode()
    batch = replay.sample(200, np.random.default_rng(0))
    assert set(batch.gain) == {7, 8, 9, 10}
    assert (batch.next_options[:, 0, 0] == batch.gain + 1).all()
    assert (batch.final == (batch.gain == 9)).all()
