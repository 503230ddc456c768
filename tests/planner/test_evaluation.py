from statistics import fmean
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from canvas_daemon.cli.planner import planner
from canvas_daemon.cli.planner_report import chart, print_evaluation
from canvas_daemon.planner.comparison import estimate, percent_more, share_of_gap
from canvas_daemon.planner.environment import SMALL_DECK, Environment
from canvas_daemon.planner.evaluation import (
    evaluate_backlog,
    evaluate_small_deck,
    minutes_needed,
    trained_policies,
)
from canvas_daemon.planner.learners import CurveLearner, FsrsLearner
from canvas_daemon.planner.training import EVALUATION_SEEDS, Course
from tests.planner.backlogs import FORTNIGHT, LEARNER, PREDICTOR, SHORT_COURSE
from tests.planner.brute_force import remembered_after_each_opening


@pytest.fixture(scope="module")
def agents():
    return trained_policies(LEARNER, SHORT_COURSE)


@pytest.mark.parametrize(("seeds", "t"), [(4, 3.182), (8, 2.365), (20, 2.093)])
def test_intervals_match_the_tables_of_students_t(seeds, t):
    assert estimate([-1, 1] * (seeds // 2)).high == pytest.approx(t / (seeds - 1) ** 0.5, rel=2e-3)


def test_pairing_sees_a_small_steady_lead_through_very_different_decks():
    theirs, ours = [50, 100, 150, 100], [51, 101.1, 150.9, 101]
    assert percent_more(ours, theirs).mean == pytest.approx(1)
    assert percent_more(ours, theirs).verdict == "beats"
    assert percent_more(theirs, ours).verdict == "loses to"
    assert percent_more([55, 96, 153, 99], theirs).verdict == "ties with"
    assert share_of_gap(ours, theirs, [each + 4 for each in theirs]).mean == pytest.approx(25)


def test_minutes_for_equal_memory_are_never_extrapolated():
    assert minutes_needed(150, [1, 4], [100, 200]) == pytest.approx(2)
    assert minutes_needed(201, [1, 4], [100, 200]) is None
    assert minutes_needed(150, [1, 2, 4], [100, 200, 200]) is None


def test_a_backlog_evaluation_reports_a_loss_as_a_loss(agents, capsys):
    backwards = agents | {"q_learning": lambda cards: -agents["q_learning"](cards)}
    rows = evaluate_backlog(LEARNER, backwards, FORTNIGHT, seeds=4)
    by_name = {(row.learner, row.policy): row for row in rows}
    assert len(by_name) == len(rows) == 2 * 7
    assert by_name["fsrs", "random"].random_needs_minutes == pytest.approx(2)
    assert by_name["fsrs", "greedy"].random_needs_minutes > 2
    assert by_name["curve", "greedy"].remembered < by_name["fsrs", "greedy"].remembered
    print_evaluation(rows)
    printed = capsys.readouterr().out
    assert "q_learning loses to greedy" in printed
    assert max(map(len, printed.splitlines())) <= 80
    assert "q_learning" in ElementTree.fromstring(chart(rows)).itertext()


def test_the_small_deck_is_measured_against_the_best_that_brute_force_finds(agents, capsys):
    course = Course(SMALL_DECK._replace(sessions=range(0, 14, 7)), training=3, selection=1)
    rows = evaluate_small_deck(LEARNER, agents, course, seeds=8)
    for model in (FsrsLearner(LEARNER), CurveLearner()):
        own = {row.policy: row for row in rows if row.learner == model.name}
        decks = [Environment(course.scenario, PREDICTOR, model, s) for s in EVALUATION_SEEDS[:8]]
        best = fmean(max(remembered_after_each_opening(deck)) for deck in decks)
        assert own["optimal"].remembered == pytest.approx(best, rel=1e-5)
        closed = {policy: row.percent_of_gap_to_optimal.mean for policy, row in own.items()}
        assert closed["optimal"] == pytest.approx(100)
        assert closed["random"] == 0
        assert {"q_shared", "q_one_hot", "untrained"} < closed.keys()
    print_evaluation(rows)
    assert "100.0% ± 0.0" in capsys.readouterr().out


def test_too_few_seeds_for_an_interval_are_refused():
    result = CliRunner().invoke(planner, ["evaluate", "--seeds", "1"])
    assert result.exit_code == 2
    assert "--seeds" in result.stderr
