from datetime import UTC, datetime, timedelta

import fsrs
import numpy as np
import pytest
from fsrs.scheduler import LOWER_BOUNDS_PARAMETERS, UPPER_BOUNDS_PARAMETERS

from canvas_daemon.planner.values import Candidate, expected_seconds
from canvas_daemon.tuning.memory_model import DEFAULT_WEIGHTS, MemoryModel, SimulatedLearner, Traces
from canvas_daemon.tuning.simulator_config import SimulatorConfig
from tests.planner.backlogs import LEARNER
from tests.tuning.anki_steps import SteppingLearner

MANY = 40_000


@pytest.mark.parametrize("seed", range(6))
def test_random_histories_leave_the_same_memory_as_in_the_fsrs_package(seed):
    rng = np.random.default_rng(seed)
    weights = rng.uniform(LOWER_BOUNDS_PARAMETERS, UPPER_BOUNDS_PARAMETERS).tolist()
    weights = weights if seed else DEFAULT_WEIGHTS
    model = MemoryModel(weights)
    scheduler = fsrs.Scheduler(weights, 0.85, (), (), maximum_interval=900, enable_fuzzing=False)
    cards = [fsrs.Card(number + 1) for number in range(40)]
    times = [datetime(2026, 1, 1, tzinfo=UTC)] * 40
    memory = None
    for _ in range(10):
        ratings, elapsed = rng.integers(1, 5, 40), rng.choice([0, 0, 1, 3, 20, 400], 40)
        times = [at + timedelta(int(days)) for at, days in zip(times, elapsed, strict=True)]
        if memory:
            recall = list(map(scheduler.get_card_retrievability, cards, times))
            assert model.recall(memory.stability, elapsed) == pytest.approx(recall)
        memory = model.next(memory, elapsed, ratings) if memory else model.first(ratings)
        reviewed = map(scheduler.review_card, cards, map(fsrs.Rating, ratings), times)
        cards = [card for card, _ in reviewed]

        assert memory.stability == pytest.approx([card.stability for card in cards])
        assert memory.difficulty == pytest.approx([card.difficulty for card in cards])
        intervals = [(card.due - card.last_review).days for card in cards]
        assert model.interval(memory.stability, 0.85, 900).tolist() == intervals


def shares(ratings):
    return np.bincount(ratings, minlength=5)[1:] / len(ratings)


def test_new_cards_are_rated_and_priced_as_the_config_says():
    config = SimulatorConfig()
    outcome = SimulatedLearner(MemoryModel(), config).learn(MANY, np.random.default_rng(1))
    assert shares(outcome.ratings) == pytest.approx(config.first_rating_prob, abs=0.01)
    assert (outcome.seconds == np.take(config.state_rating_costs[0], outcome.ratings - 1)).all()


def test_a_card_reviewed_at_its_stability_is_missed_one_time_in_ten():
    config = SimulatorConfig()
    learner = SimulatedLearner(MemoryModel(), config)
    memory = Traces(np.full(MANY, 10.0), np.full(MANY, 5.0))
    outcome = learner.review(memory, np.full(MANY, 10), np.random.default_rng(1))
    expected = [0.1, *(0.9 * share for share in config.review_rating_prob)]
    assert shares(outcome.ratings) == pytest.approx(expected, abs=0.01)
    planned = expected_seconds(Candidate(10, 5, 10, 0), LEARNER)
    assert planned == pytest.approx(outcome.seconds.mean(), rel=0.01)


def test_a_new_card_that_is_missed_repeats_until_it_has_passed_each_step():
    always_good = ((0, 0, 1, 0),) * 3
    config = SimulatorConfig(first_rating_prob=(1, 0, 0, 0), learning_step_transitions=always_good)
    model, good = MemoryModel(), np.array([3])
    outcome = SteppingLearner(model, config, learning_steps=2).learn(1, np.random.default_rng(1))
    assert outcome.seconds == pytest.approx([19.58 + 2 * 13.78])
    assert outcome.memory == model.step(model.step(model.first(np.array([1])), good), good)
