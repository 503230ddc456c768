import numpy as np
import pytest

from canvas_daemon.planner.environment import SMALL_DECK, Environment
from canvas_daemon.planner.learners import CurveLearner, FsrsLearner
from canvas_daemon.planner.optimal import Optimal, expected_remembered
from canvas_daemon.planner.prediction import fixed_policies
from tests.planner.backlogs import FORTNIGHT, LEARNER, PREDICTOR, TRIAL
from tests.planner.brute_force import remembered_after_each_opening

POLICIES = fixed_policies(PREDICTOR, seed=0)
each_learner = pytest.mark.parametrize(
    "model", [FsrsLearner(LEARNER), CurveLearner()], ids=lambda model: model.name
)


def test_the_curve_learner_grades_by_how_much_is_left():
    recall = np.array([0.1, 0.24, 0.26, 0.49, 0.51, 0.74, 0.76, 1])
    chances = CurveLearner().chances(np.full(8, 100.0), -100 * np.log(recall))
    assert (1 + chances.argmax(axis=0)).tolist() == [1, 1, 2, 2, 3, 3, 4, 4]
    assert (chances.max(axis=0) == 1).all()


def test_a_card_that_the_curve_learner_has_mastered_is_no_longer_offered():
    environment = Environment(FORTNIGHT, PREDICTOR, CurveLearner(), seed=0)
    card = next(environment.sessions()).slot[:1]
    environment.strength[card] = 3000
    assert card in next(environment.sessions()).slot
    environment.strength[card] = 3500
    assert card not in next(environment.sessions()).slot


@each_learner
def test_cards_remembered_equals_a_count_made_every_day(model):
    scenario = FORTNIGHT._replace(days=14, due_only=False)
    environment, counts = Environment(scenario, PREDICTOR, model, seed=1), []
    for cards in environment.sessions():
        environment.step(cards.slot[np.argsort(-cards.overdue)[:20]])
        hours = (np.arange(24)[:, None] + 0.5) / 24
        recall = model.recall(environment.strength, environment.day - environment.last + hours)
        counts.append(recall.sum(axis=1).mean())
    assert environment.remembered == pytest.approx(np.mean(counts), rel=1e-4)


def test_rewards_average_what_greedy_expects():
    environment = Environment(FORTNIGHT._replace(cards=20_000), PREDICTOR, TRIAL.model, seed=2)
    cards = next(environment.sessions())
    reward = environment.step(cards.slot)
    assert reward.gain.mean() == pytest.approx(PREDICTOR.gain(cards).mean(), rel=0.03)
    assert reward.seconds.mean() == pytest.approx(PREDICTOR.seconds(cards).mean(), rel=0.01)


def test_a_seed_repeats_a_rollout_that_keeps_to_its_time():
    first, again, other = (TRIAL.play(POLICIES["greedy"], seed) for seed in (1, 1, 2))
    assert first.remembered == again.remembered != other.remembered
    assert first.seconds_spent == pytest.approx(14 * 120, rel=0.1)


def test_optimal_equals_the_best_of_every_possible_sequence():
    scenario = SMALL_DECK._replace(cards=3, sessions=range(0, 21, 7))
    for seed in range(3):
        # This learner's grades involve no luck, so a plan is just a sequence of cards.
        start, scores = Environment(scenario, PREDICTOR, CurveLearner(), seed), []
        for sequence in np.ndindex(3, 3, 3):
            environment = start.copy()
            for _, card in zip(environment.sessions(), sequence, strict=True):
                environment.step(np.array([card]))
            scores.append(environment.remembered)
        expected = expected_remembered(start, {"due": POLICIES["due"]})
        due = start.copy().play(POLICIES["due"], reserve_places=False)
        assert expected == pytest.approx({"optimal": max(scores), "due": due.remembered})
        assert start.play(Optimal(start), reserve_places=False).remembered == max(scores)


@each_learner
@pytest.mark.parametrize("seed", range(3))
def test_optimal_values_each_card_as_brute_force_does(model, seed):
    scenario = SMALL_DECK._replace(cards=3, sessions=range(0, 21, 7))
    start = Environment(scenario, PREDICTOR, model, seed)
    values = start.remembered + Optimal(start)(next(start.sessions())) / scenario.days
    assert values == pytest.approx(remembered_after_each_opening(start), rel=1e-5)


def test_optimal_predicts_its_own_score_when_reviews_can_go_either_way():
    scenario, errors = SMALL_DECK._replace(cards=2, sessions=range(0, 14, 7)), []
    for seed in range(150):
        start = Environment(scenario, PREDICTOR, TRIAL.model, seed)
        predicted = expected_remembered(start, {})["optimal"]
        errors.append(start.play(Optimal(start), reserve_places=False).remembered - predicted)
    assert abs(np.mean(errors)) < 3 * np.std(errors) / np.sqrt(len(errors))


def test_a_deck_too_big_to_solve_has_no_optimal_policy():
    with pytest.raises(ValueError, match="small deck"):
        Optimal(TRIAL.start(0))
