"""Each typed attempt is graded once, against what the learner could not see."""

import pytest

from tests.desk import GREEN, YELLOW, edge, node

CARD = node("q", "Capital of Australia? :: Canberra")


def attempt(name, text):
    return node(name, text, YELLOW), edge("q", name)


def rested(desk, *items, **later):
    desk.wait(**later)
    desk.draw(*items)
    desk.wait(minutes=1)


def typed(desk, offer, *texts):
    for text in texts:
        desk.answer(offer, text=text)
        desk.wait(minutes=1)


def next_offer(desk, days):
    desk.wait(days=days)
    return desk.todays_offers()[0]


@pytest.mark.parametrize("later", [{"hours": 1}, {"days": 3}])
@pytest.mark.parametrize(
    ("text", "story"), [("Perth", "EA"), ("Canberra", "EE"), ("score: 45", "EH")]
)
@pytest.mark.parametrize("name", ["0" * 16, "f" * 16])
def test_a_second_yellow_node_is_an_attempt_of_its_own(desk, later, text, story, name):
    rested(desk, CARD, *attempt("old", "Canberra"))
    rested(desk, CARD, *attempt("old", "Canberra"), *attempt(name, text), **later)
    if "score" in text and "hours" in later:
        story = "H"  # A score on the same day overrules the grader.
    assert desk.stories() == [story]
    rested(desk, CARD, *attempt("old", "Canberra"), days=3)
    assert desk.stories() == [story]


@pytest.mark.parametrize("text", ["Canberra", "score: 90"])
@pytest.mark.parametrize("how", ["edge deleted", "node deleted", "recoloured"])
def test_an_old_attempt_that_is_attached_again_is_not_new(desk, text, how):
    yellow, joined = attempt("old", text)
    rested(desk, CARD, yellow, joined)
    meanwhile = {
        "edge deleted": [yellow],
        "node deleted": [],
        "recoloured": [yellow | {"color": "5"}, joined],
    }
    rested(desk, CARD, *meanwhile[how], days=3)
    rested(desk, CARD, yellow, joined | {"id": "another"}, days=1)
    assert desk.stories() == ["E"]


def test_an_attempt_that_is_typed_and_then_joined_counts(desk):
    yellow, joined = attempt("new", "Perth")
    rested(desk, CARD, yellow)
    rested(desk, CARD, yellow, joined, minutes=1)
    assert desk.stories() == ["A"]


@pytest.mark.parametrize("rebuilt", [False, True])
@pytest.mark.parametrize(("back", "story"), [("Canberra", "GA"), ("**Melbourne**.", "GG")])
def test_an_accepted_answer_belongs_to_its_back(desk, rebuilt, back, story):
    desk.draw(node("q", "Capital of Australia? :: Melbourne"))
    offer = next_offer(desk, 1)
    typed(desk, offer, "Sydney")
    desk.answer(offer, GREEN)
    desk.edit({"q": {"text": f"Capital of Australia? :: {back}"}})
    if rebuilt:
        desk.lose_journal()
    typed(desk, next_offer(desk, 6), "Sydney")
    assert desk.stories()[0].replace("E", "G") == story


def test_a_real_back_replaces_the_answer_that_stood_in_for_one(desk):
    desk.draw(node("q", "Capital of Australia?", GREEN))
    desk.answer(next_offer(desk, 1), GREEN, "Sydney")
    desk.draw(CARD | {"color": GREEN})
    typed(desk, next_offer(desk, 6), "Sydney")
    assert desk.stories() == ["GGA"]


@pytest.mark.parametrize(
    "texts",
    [
        ["Canberra"],
        ["", "Canberra"],
        ["Can", "Canberra"],
        ["P", "canberra."],
        ["Perth Canberra"],
        ["Perth\nCanberra", "Canberra"],
    ],
)
def test_typing_the_back_over_a_wrong_answer_leaves_the_lapse(desk, texts):
    desk.draw(CARD)
    offer = next_offer(desk, 1)
    typed(desk, offer, "Perth", *texts)
    assert [(review.rating, review.answer) for review in desk.history()] == [(1, "Perth")]
    assert "your first answer stands" in desk.feedback(offer)
    desk.answer(offer, GREEN)
    assert desk.stories() == ["G"]


@pytest.mark.parametrize(
    "texts",
    [["Ca", "Canberra"], ["It is", "It is Canberra"], ["The capitl is", "The capital is Canberra"]],
)
def test_typing_on_after_a_pause_corrects_the_grade(desk, texts):
    desk.draw(CARD)
    typed(desk, next_offer(desk, 1), *texts)
    assert desk.stories() == ["E"]


def test_a_fresh_start_after_wiping_is_one_tick_away(desk):
    desk.draw(CARD)
    typed(desk, next_offer(desk, 1), "Perth", "", "Canberra")
    desk.reverse_the_last_assumption()
    desk.wait(minutes=1)
    assert desk.stories() == ["E"]


@pytest.mark.parametrize(
    ("first", "story"),
    [("?", "A"), ("上海", "A"), ("不知道", "A"), ("首都是", "E"), ("北", "E")],
)
def test_the_back_added_to_an_answer_counts_only_after_a_lead_in(desk, first, story):
    desk.draw(node("q", "中国的首都是哪里？ :: 北京"))
    typed(desk, next_offer(desk, 1), first, first.removesuffix("北") + "北京")
    assert desk.stories() == [story]
