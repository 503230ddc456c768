import json
from datetime import UTC, time
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from canvas_daemon.study.days import DAY, HOUR, MINUTE, Calendar
from canvas_daemon.tuning.extraction import extract_config
from canvas_daemon.tuning.own_reviews import log_of_own_reviews
from canvas_daemon.tuning.readers.detection import read_log
from canvas_daemon.tuning.review_log import ReviewLog
from canvas_daemon.tuning.simulator_config import SimulatorConfig
from tests.public_data import public_data
from tests.tuning.logs import (
    CALENDAR,
    FIRST_CARD,
    NOON,
    anki_collection,
    anki_csv,
    own_review,
    read_text,
)


def assert_same(config, expected):
    for name in SimulatorConfig.__struct_fields__:
        tolerance = 1e-4 if name == "state_rating_costs" else 1e-6
        ours, theirs = np.ravel(getattr(config, name)), np.ravel(expected[name])
        assert ours == pytest.approx(theirs, abs=tolerance), name


def expected_for(name):
    return json.loads(public_data("revlogs", "expected", f"{name}.json").read_text())


@pytest.mark.parametrize(
    ("file", "expected", "hour"),
    [
        ("ankipandas_schema11.anki2", "ankipandas_schema11", 4),
        ("ankipandas_schema15.anki2", "ankipandas_schema15", 4),
        ("edge_synthetic.csv", "edge_synthetic", 4),
        ("josh_typed.csv", "josh_typed", 11),
        ("josh.csv", "josh_typed", 11),
        ("josh_new.apkg", "josh_typed", 11),
        ("josh_legacy.apkg", "josh_typed", 11),
        # These three know that their day starts at 11:00.
        ("josh_new.colpkg", "josh_typed", 4),
        ("josh_legacy.colpkg", "josh_typed", 4),
        ("josh.revlog", "josh_typed", 4),
    ],
)
def test_public_logs_give_the_config_that_fsrs_rs_gives(file, expected, hour):
    log, reading = read_log(public_data("revlogs", file), UTC)
    calendar, expected = log.calendar(Calendar(UTC, time(hour))), expected_for(expected)
    assert reading.rows == expected["rows"]
    assert reading.state_inferred == (file == "josh.csv")
    assert_same(extract_config(log, calendar), expected["smoothed"])
    assert_same(extract_config(log, calendar, smooth=False), expected["unsmoothed"])


def test_no_reviews_give_the_defaults():
    assert_same(extract_config(ReviewLog(), CALENDAR), expected_for("empty")["smoothed"])


@pytest.mark.parametrize("seed", range(8))
def test_random_logs_give_the_config_that_anki_gives(seed, tmp_path):
    rng = np.random.default_rng(seed)
    size = [3, 40, 400, 3000][seed % 4]
    columns = (
        NOON + rng.choice(12 * DAY, size, replace=False),
        FIRST_CARD + rng.integers(0, 1 + size // 25, size),
        rng.integers(1, 5, size),
        rng.choice([0, 1, 20 * MINUTE - 1, 20 * MINUTE, *rng.integers(1, MINUTE, 30)], size),
        rng.choice([0, 0, 1, 1, 1, 2, 3, 4, 5], size),
        rng.choice([0, 2500], size),
    )
    path = tmp_path / "collection.anki2"
    collection = anki_collection(path, np.column_stack(columns), rollover=int(rng.integers(24)))
    theirs = collection._backend.get_optimal_retention_parameters("")
    cutoff = collection.sched.day_cutoff
    collection.close()

    log, _ = read_log(path, UTC)
    # Anki takes this machine's present offset from UTC for the whole log.
    calendar = Calendar(UTC, time(cutoff // 3600 % 24, cutoff // 60 % 60))
    expected = {name: list(getattr(theirs, name)) for name in SimulatorConfig.__struct_fields__}
    assert_same(extract_config(log, calendar), expected)


def test_years_of_slow_answers_do_not_overflow(tmp_path):
    rows = [(NOON + index * HOUR, FIRST_CARD, 3, 1_000_001, 1, 2500) for index in range(5000)]
    log, _ = read_text(tmp_path, anki_csv(rows))
    assert extract_config(log, CALENDAR, smooth=False).state_rating_costs[1][2] == 1000.001


def test_untimed_reviews_shape_the_probabilities_and_leave_the_costs_alone():
    reviews = [own_review(f"card {number}", NOON, 1) for number in range(50)]
    config = extract_config(log_of_own_reviews(reviews, CALENDAR), CALENDAR)
    assert config.first_rating_prob[0] == pytest.approx((1 + 0.24) / 2)
    assert config.state_rating_costs == SimulatorConfig().state_rating_costs


def test_study_days_follow_the_calendar_through_clock_changes():
    calendar = Calendar(ZoneInfo("America/New_York"), time(2, 30))
    times = [NOON + half_hours * 30 * MINUTE for half_hours in range(-700, 6000)]
    log = log_of_own_reviews([own_review("a", at, 3) for at in times], calendar)
    assert log.days(calendar).tolist() == [calendar.day(at) for at in times]
