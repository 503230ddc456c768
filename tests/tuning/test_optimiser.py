import json
from dataclasses import replace
from datetime import UTC

import fsrs
import fsrs_rs_python
import msgspec
import numpy as np
import pytest

from canvas_daemon.study.days import DAY
from canvas_daemon.tuning.memory_model import DEFAULT_WEIGHTS
from canvas_daemon.tuning.optimisation import Optimisation
from canvas_daemon.tuning.optimiser import fit, histories_of, log_loss, optimise, split
from canvas_daemon.tuning.own_reviews import log_of_own_reviews
from canvas_daemon.tuning.readers.detection import read_log
from canvas_daemon.tuning.review_log import ReviewLog
from tests.public_data import public_data
from tests.tuning.logs import (
    CALENDAR,
    FORGETFUL,
    NOON,
    anki_csv,
    own_review,
    read_text,
    studied_rows,
)


@pytest.fixture(scope="module")
def forgetful(tmp_path_factory):
    rows = studied_rows(800, 8, FORGETFUL, seed=1)
    return read_text(tmp_path_factory.mktemp("log"), anki_csv(rows))[0]


def test_fitting_a_real_log_gives_ankis_weights():
    log, _ = read_log(public_data("revlogs", "josh_new.colpkg"), UTC)
    expected = json.loads(public_data("revlogs", "expected", "josh_typed.json").read_text())
    anki = expected["anki_26_9_3_optimised_parameters"]
    histories = histories_of(log, log.calendar(CALENDAR))
    assert len(histories.predictable()) == anki["items"]
    assert fit(histories, histories.predictable()) == pytest.approx(anki["w"], abs=1e-3)


def test_a_forgetful_learner_gets_their_own_weights_once(forgetful):
    shares = []
    first = optimise(forgetful, CALENDAR, DEFAULT_WEIGHTS, progress=shares.append)
    assert first.verdict == "adopted"
    assert first.fitted_loss < first.current_loss
    assert fsrs.Scheduler(first.weights).parameters != DEFAULT_WEIGHTS
    assert shares == sorted(shares) and shares[-1] == 1
    assert msgspec.json.decode(msgspec.json.encode(first), type=Optimisation) == first

    second = optimise(forgetful, CALENDAR, first.weights)
    assert (second.verdict, second.weights) == ("no_better", first.weights)


def test_weights_that_fit_the_past_but_not_the_latest_reviews_are_turned_down(forgetful):
    histories = histories_of(forgetful, CALENDAR)
    turning_point = histories.at[split(histories)[1]].min()
    rating = np.where(forgetful.at >= turning_point, 3, forgetful.rating).astype(np.int8)
    result = optimise(replace(forgetful, rating=rating), CALENDAR, DEFAULT_WEIGHTS)
    assert (result.verdict, result.weights) == ("no_better", DEFAULT_WEIGHTS)
    assert result.fitted_loss > result.current_loss


def test_the_loss_of_a_review_is_what_fsrs_rs_makes_it():
    steps = [(1, 0), (3, 0), (3, 2), (1, 9), (3, 0), (2, 3)]
    days = np.cumsum([elapsed for _, elapsed in steps]).tolist()
    reviews = [
        own_review("a", NOON + day * DAY + index, rating)
        for index, (day, (rating, _)) in enumerate(zip(days, steps, strict=True))
    ]
    histories = histories_of(log_of_own_reviews(reviews, CALENDAR), CALENDAR)
    for row in (2, 3, 5):
        item = fsrs_rs_python.FSRSItem([fsrs_rs_python.FSRSReview(*s) for s in steps[: row + 1]])
        theirs = fsrs_rs_python.FSRS(FORGETFUL).evaluate([item]).log_loss
        assert log_loss(histories, FORGETFUL, np.array([row])) == pytest.approx(theirs, abs=1e-4)


def test_history_starts_at_the_last_learning_and_leaves_out_cramming(tmp_path):
    types = [(0, 0), (1, 2500), (0, 0), (0, 0), (3, 0), (3, 2500), (1, 2500)]
    rows = [(NOON + day * DAY, 7, 3, 900, *each) for day, each in enumerate(types)]
    never_seen_learned = (NOON + 1, 8, 3, 900, 1, 2500)
    log, _ = read_text(tmp_path, anki_csv([*rows, never_seen_learned]))
    assert ((histories_of(log, CALENDAR).at - NOON) // DAY).tolist() == [2, 3, 5, 6]


def test_a_colour_found_at_adoption_trains_nothing():
    reviews = [own_review("a", NOON, 3, trains=False), own_review("a", NOON + DAY, 3)]
    assert optimise(log_of_own_reviews(reviews, CALENDAR), CALENDAR, DEFAULT_WEIGHTS).reviews == 0


def test_too_few_reviews_keep_the_current_weights(forgetful):
    assert optimise(ReviewLog(), CALENDAR, FORGETFUL) == Optimisation("too_few", FORGETFUL, 0, 100)
    assert optimise(forgetful, CALENDAR, FORGETFUL, min_reviews=10_000).verdict == "too_few"


@pytest.mark.parametrize("rating", [1, 3])
@pytest.mark.parametrize(("cards", "days"), [(1, 400), (60, 2), (30, 5)])
def test_a_monotonous_log_still_ends_in_usable_weights(rating, cards, days):
    reviews = [
        own_review(str(card), NOON + day * DAY, rating)
        for card in range(cards)
        for day in range(days)
    ]
    result = optimise(log_of_own_reviews(reviews, CALENDAR), CALENDAR, DEFAULT_WEIGHTS, 0)
    assert result.verdict != "too_few"
    assert fsrs.Scheduler(result.weights).parameters == result.weights
