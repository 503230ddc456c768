"""Colours and `score:` lines on study canvases."""

from datetime import timedelta

import pytest

from tests.desk import (
    AGAIN,
    BIOLOGY,
    CYAN,
    EASY,
    GOOD,
    GREEN,
    HARD,
    ORANGE,
    PURPLE,
    RED,
    YELLOW,
    edge,
    node,
)


@pytest.fixture
def learned(desk):
    """One card, coloured green yesterday."""
    desk.draw(node("cell", colour=GREEN))
    desk.wait(days=1)
    return desk


def test_a_colour_that_is_already_there_is_the_first_rating(desk):
    colours = (RED, ORANGE, GREEN, PURPLE, CYAN, YELLOW, None)
    desk.draw(*(node(f"n{i}", colour=colour, y=i) for i, colour in enumerate(colours)))
    assert desk.ratings() == [AGAIN, HARD, GOOD, EASY]
    assert len(desk.cards()) == 4


def test_colours_found_on_adoption_never_train_but_later_ones_do(desk):
    desk.draw(node("old", colour=GREEN), node("new"))
    desk.colour("new", GREEN)
    with desk.open() as workspace:
        assert [review.trains for review in workspace.journal.reviews.since()] == [False, True]


def test_existing_colours_can_be_ignored(desk):
    desk.configure(study={"existing_colours": "ignore"})
    desk.draw(node("old", colour=GREEN), node("new"))
    desk.colour("new", RED)
    assert desk.ratings() == [AGAIN]
    assert len(desk.cards()) == 2


def test_moving_rewording_and_saving_again_are_not_reviews(learned):
    learned.edit({"cell": {"x": 500, "width": 90}})
    learned.edit({"cell": {"text": "Something else entirely"}})
    learned.edit({})
    assert learned.ratings() == [GOOD]
    assert [card.front for card in learned.cards()] == ["Something else entirely"]


def test_a_second_colour_soon_after_corrects_the_first(learned):
    learned.colour("cell", RED)
    learned.wait(seconds=100)
    learned.colour("cell", ORANGE)
    assert learned.ratings() == [GOOD, HARD]


def test_clearing_soon_after_takes_the_review_back(learned):
    before = learned.cards()
    learned.colour("cell", RED)
    learned.colour("cell", "")
    assert learned.ratings() == [GOOD]
    assert learned.cards() == before


def test_a_later_colour_is_relearning(learned):
    learned.colour("cell", RED)
    learned.wait(minutes=10)
    learned.colour("cell", GREEN)
    assert learned.ratings() == [GOOD, AGAIN, GOOD]
    assert learned.cards()[0].lapses == 1


def test_clearing_later_lets_the_same_colour_count_again(learned):
    learned.colour("cell", "")
    assert learned.ratings() == [GOOD]
    assert len(learned.cards()) == 1
    learned.colour("cell", GREEN)
    assert learned.ratings() == [GOOD, GOOD]


def test_clearing_the_study_canvas_leaves_a_fresh_review_of_an_offer_alone(learned):
    learned.answer(learned.offers()[0], GREEN)
    learned.colour("cell", "")
    assert learned.ratings() == [GOOD, GOOD]


def test_remapping_colours_rates_nothing(desk):
    desk.draw(node("cell", colour=GREEN), node("decor", colour="#0A5"))
    desk.configure(rating={"colours": {"again": [1, 4], "good": ["#00aa55"]}})
    desk.wait(hours=1)
    assert desk.ratings() == [GOOD]
    assert len(desk.cards()) == 2
    desk.colour("decor", GREEN)
    assert desk.ratings() == [GOOD, AGAIN]


def test_a_review_is_timed_by_the_save_but_never_after_now(learned):
    saved = learned.now - timedelta(hours=3)
    learned.colour("cell", RED, at=saved)
    learned.colour("cell", ORANGE, at=learned.now + timedelta(days=9))
    assert [review.at for review in learned.history()[1:]] == [saved, learned.now]


@pytest.mark.parametrize(
    ("line", "rating", "score"),
    [
        ("score: 39", AGAIN, 39),
        ("Score:40", HARD, 40),
        ("**score**: 59.5", HARD, 59),
        ("score: 60/100", GOOD, 60),
        ("分数：８０", EASY, 80),
        ("分数：79分", GOOD, 79),
    ],
)
def test_score_lines(desk, line, rating, score):
    desk.draw(node("q"), node("a", f"The back\n{line}", YELLOW), edge("q", "a"))
    assert [(r.rating, r.source, r.score) for r in desk.history()] == [(rating, "score", score)]
    assert desk.cards()[0].back == "The back"


@pytest.mark.parametrize("line", ["score: 101", "score: high", "the score: 50 of them", "score:"])
def test_lines_that_are_not_scores(desk, line):
    desk.draw(node("q"), node("a", f"The back\n{line}", YELLOW), edge("q", "a"))
    assert desk.history() == []


def test_within_a_day_a_score_is_corrected_and_a_colour_beats_it(desk):
    desk.draw(node("q"), node("a", "score: 8", YELLOW), edge("q", "a"))
    desk.edit({"a": {"text": "score: 85"}})
    assert desk.ratings() == [EASY]
    desk.wait(hours=2)
    desk.colour("q", ORANGE)
    desk.edit({"a": {"text": "score: 10"}})
    assert [(r.rating, r.source) for r in desk.history()] == [(HARD, "colour")]
    desk.wait(days=1)
    desk.edit({"a": {"text": "score: 70"}})
    assert desk.ratings() == [HARD, GOOD]


def test_response_time_is_the_gap_between_cards_capped_and_null_when_unknown(desk):
    desk.draw(*(node(name) for name in "abcdef"))
    desk.wait(hours=1)
    desk.colour("a", GREEN)
    desk.wait(seconds=10)
    desk.colour("b", GREEN)
    desk.wait(minutes=5)
    desk.colour("c", GREEN)
    desk.edit({"d": {"color": GREEN}, "e": {"color": GREEN}})
    desk.wait(hours=1)
    desk.colour("f", GREEN)
    assert [r.response_ms for r in desk.history()] == [None, 12_000, 120_000, None, None, None]


def test_undo_takes_back_the_last_review_and_it_stays_undone(learned):
    learned.colour("cell", RED)
    assert learned.json("undo")["rating"] == AGAIN
    learned.edit({"cell": {"x": 40}})
    learned.rename(BIOLOGY, "Study/Life.canvas")
    learned.run()
    assert learned.ratings() == [GOOD]
