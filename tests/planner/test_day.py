import subprocess
import sys
from typing import get_args

import pytest
from msgspec.structs import replace

from canvas_daemon.config.schema import Planner
from canvas_daemon.planner.values import Candidate, expected_seconds
from canvas_daemon.tuning.simulator_config import SimulatorConfig
from tests.planner.backlogs import LEARNER, backlog, plan, trained, trained_but, unrated

POLICIES = get_args(Planner.__annotations__["policy"])


def with_costs(learning, review, relearning):
    config = SimulatorConfig(state_rating_costs=(learning, review, relearning))
    return replace(LEARNER, simulator_config=config)


@pytest.mark.parametrize("policy", POLICIES)
def test_ten_minutes_a_day_gives_about_ten_minutes_of_a_500_card_backlog(policy):
    cards = backlog(480) + [unrated()] * 20
    today = plan(cards, policy=policy, trained=trained())
    assert today.seconds == pytest.approx(600, abs=10)
    assert today.seconds == pytest.approx(
        sum(expected_seconds(cards[index], LEARNER) for index in today.chosen)
    )
    assert len(set(today.chosen)) == len(today.chosen)
    assert today.warning is None


def test_a_learner_who_takes_half_a_minute_a_card_gets_twenty_whatever_their_steps_cost():
    slow = with_costs((30,) * 4, (30,) * 4, (500,) * 4)
    assert len(plan(backlog(90) + [unrated()] * 9, slow).chosen) == 20


def test_a_card_that_is_probably_forgotten_should_take_longer():
    learner = with_costs((1,) * 4, (40, 10, 10, 10), (1,) * 4)
    assert expected_seconds(Candidate(8, 5, 8, 0), learner) == pytest.approx(0.9 * 10 + 0.1 * 40)


def test_a_log_without_timings_does_not_make_cards_free():
    untimed = with_costs(*[(0,) * 4] * 3)
    assert len(plan([*backlog(90), unrated()], untimed, seconds=30).chosen) == 30


@pytest.mark.parametrize(
    ("max_cards", "seconds", "count"),
    [(7, 600, 7), (7, None, 7), (100, None, 30), (0, 600, 0), (100, 1, 1), (100, 0, 0), (9, -5, 0)],
)
def test_the_tighter_limit_wins(max_cards, seconds, count):
    assert len(plan(backlog(30), max_cards=max_cards, seconds=seconds).chosen) == count


@pytest.mark.parametrize("policy", POLICIES)
def test_days_with_no_rated_cards(policy):
    assert plan([], policy=policy, trained=trained()).chosen == ()
    new = [unrated(1), unrated(5), unrated(3)]
    assert plan(new, policy=policy, trained=trained()).chosen == (1, 2, 0)


@pytest.mark.parametrize(
    ("policy", "second"), [("due", 1), ("lowest_recall", 2), ("highest_recall", 3), ("greedy", 4)]
)
def test_after_the_longest_wait_each_policy_has_its_own_favourite(policy, second):
    cards = [
        Candidate(50, 5, 150, 100),
        Candidate(200, 9, 290, 90),
        Candidate(0.05, 10, 60, 59),
        Candidate(300, 5, 300, 0),
        Candidate(5, 2, 30, 25),
    ]
    assert plan(cards, policy=policy, max_cards=2).chosen == (0, second)


def test_a_seed_repeats_a_random_day():
    days = [plan(backlog(99), policy="random", seed=seed).chosen for seed in (1, 1, 2)]
    assert days[0] == days[1] != days[2]


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize("places", [1, 4])
def test_no_card_waits_for_ever_however_many_better_ones_arrive(policy, places):
    hopeless = [Candidate(0.001, 10, 400, 3), Candidate(9000, 10, 1, 2), unrated(0)]
    waiting = dict(enumerate(hopeless + backlog(9)))
    deadlines = {
        name: sum(other.overdue_days >= card.overdue_days for other in waiting.values())
        for name, card in waiting.items()
    }
    for day in range(1, 13):
        today = plan(list(waiting.values()), policy=policy, trained=trained(), max_cards=places)
        waiting = {
            name: replace(card, overdue_days=card.overdue_days + 1)
            for index, (name, card) in enumerate(waiting.items())
            if index not in today.chosen
        }
        assert not [name for name in waiting if deadlines.get(name, 99) <= day]
        waiting |= {(day, n): Candidate(5, 2, 30, 0) for n in range(5)}


def test_unrated_cards_get_one_place_in_five_oldest_first():
    cards = backlog(100) + [unrated(overdue) for overdue in range(30)]
    chosen = plan(cards, max_cards=20).chosen
    assert [index for index in chosen if index >= 100] == [129, 128, 127, 126]


@pytest.mark.parametrize(
    ("low", "high", "used"), [(0.1, 0.5, "q_learning"), (-0.1, 0.7, "greedy"), (-2, -1, "greedy")]
)
def test_auto_uses_q_learning_only_after_a_clear_win(low, high, used):
    lead = {"mean": (low + high) / 2, "low": low, "high": high}
    stored = trained_but(percent_more_than_greedy=lead)
    assert plan(backlog(99), policy="auto", trained=stored) == plan(
        backlog(99), policy=used, trained=stored
    )
    assert plan(backlog(99), policy="q_learning", trained=stored).policy == "q_learning"


@pytest.mark.parametrize("policy", ["auto", "q_learning"])
def test_a_missing_or_damaged_policy_falls_back_to_greedy_with_a_warning(policy):
    damaged = [
        b"",
        b"[]",
        b"[" * 100_000,
        trained()[:150],
        trained().replace(b'"learner": "', b'"learner": "\xff'),
        trained_but(version=2),
        trained_but(weights=[1.0]),
        trained_but(weights=[1e308] * 11),
        trained_but(weights=[None] * 11),
    ]
    for stored, cause in [(None, "missing"), *((each, "damaged") for each in damaged)]:
        today = plan(backlog(99), policy=policy, trained=stored)
        assert replace(today, warning=None) == plan(backlog(99))
        assert cause in str(today.warning)
        assert "planner train" in str(today.warning)


def test_a_policy_is_set_aside_once_the_learner_has_changed():
    changed = replace(LEARNER, desired_retention=0.8)
    today = plan(backlog(9), changed, policy="q_learning", trained=trained())
    assert today.policy == "greedy"
    assert "changed" in str(today.warning)


def test_what_the_daemon_imports_does_not_load_numpy():
    modules = ", ".join(f"canvas_daemon.planner.{name}" for name in ("values", "stored_policy"))
    code = f"import sys, {modules}; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
