"""Studying through the API."""

from datetime import timedelta

import pytest

from tests.desk import AGAIN, EASY, GOOD, GREEN, HARD, Desk, node, node_id


def test_a_review_gives_the_interval_that_was_promised_and_shows_everywhere(desk, api):
    desk.now += timedelta(days=3)
    before = api.read(f"schedule/{node_id('cell')}")
    assert (before["state"], before["reps"]) == ("review", 1)
    assert 0.8 < before["retrievability"] < 0.9
    assert [milestone["met"] for milestone in before["milestones"]] == [False] * 3

    done = api.complete("cell", 70).json()
    card = next(card for card in desk.json("cards") if card["id"] == done["card"])
    assert done["node_id"] == card["node_id"] == node_id("cell")
    assert done["interval_days"] == before["intervals"]["good"]
    assert done["next_review"] == card["due"]
    assert (done["stability"], done["difficulty"]) == (card["stability"], card["difficulty"])

    after = api.read(f"schedule/{card['id']}")
    assert [milestone["met"] for milestone in after["milestones"]] == [True, False, False]
    assert api.read(f"history/{card['id']}") == desk.json("history", card["id"])
    (today,) = api.read(f"history/{card['id']}", days=1)
    assert (today["source"], today["score"], today["response_ms"]) == ("api", 70, 3000)


def test_scores_fall_into_the_bands_and_a_long_pause_is_capped(desk, api):
    assert api.read(f"schedule/{node_id('gene')}")["state"] == "new"
    for score in (100, 80, 79.9, 60, 59, 40, 39, 0):
        api.complete("gene", score, response_time_ms=1e30)
    assert desk.ratings()[1:] == [EASY, EASY, GOOD, GOOD, HARD, HARD, AGAIN, AGAIN]
    assert desk.history()[-1].response_ms == 120_000
    assert api.read(f"schedule/{node_id('gene')}")["state"] == "relearning"


def test_due_cards_are_listed_for_all_triggers_or_for_one(desk, api):
    assert api.read("due") == []
    desk.wait(days=1)
    api.complete("gene", 0)
    desk.now += timedelta(days=1)
    assert api.read("due") == api.read("due", trigger_type="") == desk.json("due")
    assert [row["front"] for row in api.read("due", trigger_type=1)] == ["Cell"]
    assert [row["front"] for row in api.read("due", trigger_type="trigger_4")] == ["Gene"]


def test_a_retry_counts_once_after_other_reviews_an_undo_and_a_restore(desk, api):
    first = api.complete("gene", 70, key="one").json()
    desk.now += timedelta(days=2)
    api.complete("gene", 10, key="two")
    assert api.complete("gene", 70, key="one").json() == first
    assert desk.ratings() == [GOOD, GOOD, AGAIN]

    desk.json("undo")
    desk.json("restore", "--from", "backup")
    assert api.complete("gene", 10, key="two").status_code == 200
    assert api.complete("gene", 70, key="one").json() == first
    assert desk.ratings() == [GOOD, GOOD]


@pytest.mark.parametrize("other", [("cell", 70), ("gene", 71)])
def test_a_key_is_refused_with_another_request(desk, api, other):
    api.complete("gene", 70, key="one")
    refused = api.complete(*other, key="one")
    assert (refused.status_code, refused.json()["field"]) == (409, "Idempotency-Key")
    assert len(desk.ratings()) == 2


def test_an_unknown_or_dormant_card_cannot_be_reviewed(desk, api):
    unknown = api.complete("virus", 70)
    assert (unknown.status_code, unknown.json()["field"]) == (404, "node_id")
    desk.draw(node("cell", "Cell :: unit of life", GREEN))
    assert api.complete("gene", 70).status_code == 409
    assert api.read(f"schedule/{node_id('gene')}")["state"] == "dormant"
    assert desk.ratings() == [GOOD]


def test_a_node_id_that_two_cards_share_is_answered_with_their_ids(desk, api):
    desk.draw(node("gene", "Tokyo is the capital of :: Japan"), path="Study/Other.canvas")
    refused = api.get(f"/api/review/history/{node_id('gene')}")
    assert (refused.status_code, refused.json()["field"]) == (409, "node_id")
    assert sum(card.id in refused.json()["remedy"] for card in desk.cards()) == 2


def test_a_machine_that_stands_by_takes_no_review(desk, api, tmp_path):
    (tmp_path / "other").mkdir()
    Desk(tmp_path / "other", desk.vault).json("take-over")
    refused = api.complete("cell", 70)
    assert refused.status_code == 503
    assert "take-over" in refused.json()["remedy"]
    assert desk.ratings() == [GOOD]


def test_the_optimiser_says_why_it_kept_the_weights(api):
    result = api.post("/api/review/optimize").json()
    assert (result["adopted"], result["verdict"], len(result["weights"])) == (False, "too_few", 21)


def test_health_counts_problems(desk, api):
    assert api.get("/health").json() == {"status": "ok", "problems": 0}
    desk.write("Study/Broken.canvas", "{nodes")
    desk.run()
    assert api.get("/health").json() == {"status": "degraded", "problems": 1}
