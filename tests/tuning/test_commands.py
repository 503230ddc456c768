import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import numpy as np
import pytest
from click.testing import CliRunner

from canvas_daemon.cli import main
from canvas_daemon.personalising.weights import OptimisingJob, optimise_now
from canvas_daemon.study.days import to_datetime, to_instant
from canvas_daemon.study.facts import Review, Reviewed, Verdict, WeightsSet
from canvas_daemon.study.ratings import Rating
from tests.desk import CYAN, GREEN, RED, node
from tests.public_data import public_data
from tests.tuning.logs import FIRST_CARD, FORGETFUL, NOON, studied_rows


def study_for_months(desk, cards=100):
    """A forgetful learner's reviews, recorded as the vault's own."""
    desk.now = to_datetime(NOON)
    desk.draw(*(node(f"card {index}") | {"text": f"{index} :: back"} for index in range(cards)))
    rows = studied_rows(cards, 6, FORGETFUL, seed=1).tolist()
    ids = [card.id for card in desk.cards()]
    with desk.open() as workspace, workspace.writing(NOON) as journal, journal.transaction():
        for at, card, rating, duration, *_ in sorted(rows):
            verdict = Verdict("api", Rating(rating))
            review = Review(str(at), ids[card - FIRST_CARD], at, verdict, at, response_ms=duration)
            workspace.journal.append(Reviewed(at, review))
    desk.now = to_datetime(max(rows)[0]) + timedelta(hours=1)


def is_optimiser_due(desk, **later):
    with desk.open() as workspace:
        now = to_instant(desk.now + timedelta(**later))
        return OptimisingJob(workspace.setup).next_call(workspace.journal, now) is not None


def weight_changes(desk):
    with desk.open() as workspace:
        return [e.fact for e in workspace.journal.facts.entries() if isinstance(e.fact, WeightsSet)]


def test_the_vaults_own_reviews_give_weights_that_can_be_undone_after_a_restore(desk):
    study_for_months(desk)
    before = desk.cards()
    desk.run()
    after = desk.cards()
    assert [card.reps for card in after] == [card.reps for card in before]
    assert [card.stability for card in after] != [card.stability for card in before]
    assert "were adopted" in (desk.vault / "Reviews/FSRS weights.md").read_text()
    exported = desk.json("export")
    assert exported["reviews"] == 600
    from_export = desk.json("simulator-config", exported["file"])
    assert desk.read("Reviews/simulator-config.json") == from_export

    desk.json("restore", "--from", "backup")
    desk.json("optimize", "--undo", "--now", desk.now.isoformat())
    assert desk.cards() == before
    assert "nothing to undo" in desk.command("optimize", "--undo").stderr

    desk.json("restore", "--from", "backup")
    assert not is_optimiser_due(desk, days=31), "no review has come since"
    desk.colour("card 0", RED)
    assert not is_optimiser_due(desk, days=29)
    assert is_optimiser_due(desk, days=31)


def test_two_runs_at_once_adopt_once(desk):
    study_for_months(desk)

    def run(_):
        with desk.open() as workspace:
            return optimise_now(workspace, to_instant(desk.now)).adopted

    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(run, range(2))) == [False, True]
    assert len(weight_changes(desk)) == 1


@pytest.mark.parametrize("meanwhile", ["a review", "an undo", "new settings", "another history"])
def test_what_happens_while_new_weights_are_rehearsed_still_counts(desk, meanwhile):
    desk.draw(node("cell", colour=GREEN), node("atom", colour=RED))
    backup = {file: file.read_bytes() for file in desk.vault.glob("Reviews/Backup/*")}
    desk.wait(days=3)
    desk.colour("atom", GREEN)
    with desk.open() as workspace:
        rehearsal = workspace.journal.memories.rehearse(FORGETFUL)

    if meanwhile == "a review":
        desk.colour("cell", RED)
    elif meanwhile == "an undo":
        desk.json("undo")
    elif meanwhile == "new settings":
        desk.configure(fsrs={"desired_retention": 0.7})
    else:
        for file in desk.vault.glob("Reviews/Backup/*"):
            file.unlink()
        for file, data in backup.items():
            file.write_bytes(data)
        desk.json("restore", "--from", "backup")
    with desk.open() as workspace, workspace.writing(NOON):
        workspace.journal.append(WeightsSet(NOON, FORGETFUL), rehearsal)

    cards = desk.cards()
    with desk.open() as workspace, workspace.writing(NOON) as journal:
        journal.memories.replay(journal.cards.ids())
    assert desk.cards() == cards


def test_undo_steps_back_through_each_adoption(desk):
    later = (0.2, *FORGETFUL[1:])
    with desk.open() as workspace, workspace.writing(NOON):
        workspace.journal.append(WeightsSet(NOON, FORGETFUL))
        workspace.journal.append(WeightsSet(NOON, later))
    assert tuple(desk.json("optimize", "--undo")["weights"]) == FORGETFUL
    assert "default" in desk.command("optimize", "--undo").stdout


def test_the_settings_decide_whether_the_optimiser_starts(desk):
    desk.draw(node("cell", colour=GREEN), node("atom", colour=RED))
    assert not is_optimiser_due(desk)
    desk.configure(optimization={"min_reviews_for_optimization": 2})
    assert is_optimiser_due(desk)
    desk.configure(optimization={"min_reviews_for_optimization": 2, "auto_optimize": False})
    assert not is_optimiser_due(desk)
    assert desk.json("optimize")["verdict"] == "too_few"


def test_the_forecast_is_of_the_cards_in_study(desk):
    desk.draw(node("cell", colour=GREEN), node("atom", "a :: b"), node("ion", colour=GREEN))
    desk.wait(days=1)
    desk.answer(desk.todays_offers()[0], CYAN)
    words = ("simulate", "--days", "30", "--now", desk.now.isoformat())
    forecast = desk.json(*words)
    assert (forecast["cards"], len(forecast["outlooks"][0]["minutes"])) == (2, 30)
    assert "90% (yours)" in desk.command(*words).stdout


def test_export_never_replaces_a_file_that_it_was_given(desk, tmp_path):
    desk.draw(node("cell", colour=GREEN))
    (theirs := tmp_path / "revlog.csv").write_text("years of Anki")
    assert "already exists" in desk.command("export", str(theirs)).stderr
    assert theirs.read_text() == "years of Anki"
    assert desk.command("export", "-").stdout.endswith(f",{to_instant(desk.now)},3,0,\n")


def simulator_config(*words):
    return CliRunner().invoke(main, ["simulator-config", *map(str, words)], catch_exceptions=False)


def test_simulator_config_needs_no_vault_and_a_day_start_overrules_the_files():
    expected = json.loads(public_data("revlogs", "expected", "josh_typed.json").read_text())
    export = public_data("revlogs", "josh_new.colpkg")
    own = json.loads(simulator_config(export, "--timezone", "UTC", "--no-smooth").stdout)
    assert len(own) == 5
    for field, values in own.items():
        assert np.allclose(values, expected["unsmoothed"][field], rtol=0, atol=1e-5)
    other = simulator_config(export, "--timezone", "UTC", "--no-smooth", "--day-start", "04:00")
    assert json.loads(other.stdout) != own


@pytest.mark.parametrize(
    ("words", "exit_code", "cause"),
    [
        ((), 1, "could not be read"),
        (("--timezone", "Mars/Base"), 2, "zone name"),
        (("--day-start", "25:00"), 2, "time of day"),
    ],
)
def test_simulator_config_names_what_is_wrong(tmp_path, words, exit_code, cause):
    result = simulator_config(tmp_path / "absent.csv", *words)
    assert (result.exit_code, result.stdout) == (exit_code, "")
    assert cause in result.stderr
