import fsrs_rs_python
import msgspec
import numpy as np
import pytest

from canvas_daemon.config.schema import Config, Fsrs, Limits, Triggers
from canvas_daemon.tuning.forecast import Forecast, Outlook, make_forecast, recommend
from canvas_daemon.tuning.memory_model import DEFAULT_WEIGHTS, MemoryModel, SimulatedLearner
from canvas_daemon.tuning.simulation import Deck, StudiedCard, simulate
from canvas_daemon.tuning.simulator_config import SimulatorConfig
from tests.tuning.anki_steps import SteppingLearner

TODAY = 740_000
LEARNER = SimulatedLearner(MemoryModel(), SimulatorConfig())


def only(*numbers):
    switches = {f"trigger_{number}": {"enabled": number in numbers} for number in (1, 2, 3, 4)}
    return msgspec.convert(switches, Triggers)


def review_days(deck, rules, days=60):
    return np.flatnonzero(simulate(deck, LEARNER, rules, days, seed=0).reviews).tolist()


def solid_card(learned, reviewed, due):
    return Deck(TODAY, (StudiedCard(30_000, 1, TODAY + reviewed, TODAY + due, TODAY + learned),))


def forecast_of(deck, seed=0, **settings):
    config = msgspec.convert(settings, Config)
    return make_forecast(deck, DEFAULT_WEIGHTS, SimulatorConfig(), config, days=45, seed=seed)


@pytest.mark.parametrize("steps", [(0, 0), (2, 1)])
def test_a_year_agrees_with_fsrs_rs(steps):
    theirs = fsrs_rs_python.default_simulator_config()
    theirs.deck_size, theirs.learn_limit, theirs.max_cost_perday = 4000, 40, 1e9
    theirs.learning_step_count, theirs.relearning_step_count = steps
    expected = fsrs_rs_python.simulate(DEFAULT_WEIGHTS, 0.9, theirs, 1)

    learner = SteppingLearner(MemoryModel(), SimulatorConfig(), *steps)
    rules = Config(triggers=only(4), limits=Limits(cards_per_day=10**6, new_per_day=40))
    run = simulate(Deck(TODAY, unseen=4000), learner, rules, 365, seed=1)
    answered = sum(expected.review_cnt_per_day) + sum(expected.learn_cnt_per_day)
    assert run.reviews.sum() == pytest.approx(answered, rel=0.05)
    assert run.seconds.sum() == pytest.approx(sum(expected.cost_per_day), rel=0.05)
    assert run.remembered[-1] == pytest.approx(expected.memorized_cnt_per_day[-1], rel=0.01)


def test_a_new_card_comes_back_at_each_enabled_milestone():
    assert review_days(Deck(TODAY, unseen=1), Config(triggers=only(1, 2, 3))) == [0, 1, 7, 30]
    assert review_days(Deck(TODAY, unseen=1), Config(triggers=only(2))) == [0, 7]


def test_missed_milestones_collapse_into_one_review():
    assert review_days(solid_card(learned=-10, reviewed=-10, due=500), Config()) == [0, 20]


def test_a_card_comes_when_due_and_then_within_the_maximum_interval():
    deck = solid_card(learned=-400, reviewed=-20, due=5)
    assert review_days(deck, Config(fsrs=Fsrs(maximum_interval=25))) == [5, 30, 55]


def test_a_backlog_is_worked_off_within_the_limits_before_new_cards_enter():
    deck = Deck(TODAY, solid_card(-400, -90, -3).studied * 25, unseen=6)
    rules = Config(triggers=only(4), limits=Limits(cards_per_day=10, new_per_day=4))
    run = simulate(deck, LEARNER, rules, 3, seed=0)
    assert run.reviews.tolist() == [10, 10, 5 + 4]
    assert run.waiting.tolist() == [15 + 4, 5 + 4, 0]
    assert run.remembered == pytest.approx([25, 25, 29], abs=0.1)


def test_a_day_stops_with_the_card_that_uses_up_the_minutes():
    rules = Config(limits=Limits(new_per_day=100, minutes_per_day=5))
    seconds = simulate(Deck(TODAY, unseen=2000), LEARNER, rules, 30, seed=0).seconds
    assert ((seconds >= 300) & (seconds < 320)).all()


def test_a_forecast_repeats_with_its_seed_and_survives_json():
    forecast = forecast_of(Deck(TODAY, unseen=30), fsrs={"desired_retention": 0.87})
    assert forecast == forecast_of(Deck(TODAY, unseen=30), fsrs={"desired_retention": 0.87})
    assert forecast != forecast_of(Deck(TODAY, unseen=30), 1, fsrs={"desired_retention": 0.87})
    assert msgspec.json.decode(msgspec.json.encode(forecast), type=Forecast) == forecast
    assert forecast.outlook(0.87).reviews[0] == 20
    low, high = forecast.outlook(0.7), forecast.outlook(0.95)
    assert low.minutes_per_day < high.minutes_per_day
    assert low.remembered_at_end < high.remembered_at_end < 30


def test_an_empty_vault_is_shown_an_example():
    assert forecast_of(Deck(TODAY)).is_example


@pytest.mark.parametrize(
    "settings", [{"triggers": {"trigger_4": {"enabled": False}}}, {"limits": {"cards_per_day": 0}}]
)
def test_no_change_is_advised_where_retention_cannot_matter(settings):
    forecast = forecast_of(Deck(TODAY, unseen=30), **settings)
    assert (forecast.recommended, forecast.reason) == (0.9, "no_effect")


@pytest.mark.parametrize(
    ("minutes", "remembered", "advice"),
    [
        (7, 990, (0.8, "less_time")),
        (9, 950, (0.9, "keep")),
        (9.9, 1000, (0.9, "keep")),
        (11, 1050, (0.8, "more_memory")),
        (9, 1010, (0.8, "better_both")),
    ],
)
def test_the_advice_weighs_time_against_memory(minutes, remembered, advice):
    def outlook(retention, minutes, remembered):
        return Outlook(retention, 0, minutes, remembered, remembered, 0, (), (minutes,), ())

    assert recommend([outlook(0.8, minutes, remembered), outlook(0.9, 10, 1000)], 0.9) == advice
