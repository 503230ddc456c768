"""Renames, copies, pastes and restores keep a card's history and add nothing to it."""

from datetime import timedelta

import pytest

from tests.desk import AGAIN, BIOLOGY, GOOD, GREEN, HARD, ORANGE, RED, node

COPY = "Study/Biology (conflicted copy).canvas"
CELL = node("cell", "What is the unit of life? :: The cell", GREEN)
GENE = node("gene", "What is the unit of heredity? :: The gene", GREEN, y=100)


@pytest.fixture
def two(desk):
    desk.draw(CELL, GENE)
    desk.wait(days=1)
    return desk


def ids(desk):
    return [card.id for card in desk.cards()]


def test_a_renamed_canvas_keeps_its_cards_even_when_recoloured_meanwhile(two):
    before = ids(two)
    two.rename(BIOLOGY, "Study/Life/Basics.canvas")
    two.colour("cell", RED, "Study/Life/Basics.canvas")
    assert ids(two) == before
    assert {card.canvas for card in two.cards()} == {"Study/Life/Basics.canvas"}
    assert two.ratings() == [GOOD, GOOD, AGAIN]


def test_renaming_back_after_a_review_adds_nothing(two):
    two.rename(BIOLOGY, COPY)
    two.colour("cell", RED, COPY)
    two.wait(hours=1)
    two.rename(COPY, BIOLOGY)
    two.edit({})
    assert two.ratings() == [GOOD, GOOD, AGAIN]


def test_a_deleted_or_excluded_card_returns_with_its_history(two):
    before = two.cards()
    two.draw(GENE)
    assert ids(two) == [before[1].id]
    two.draw(CELL, GENE)
    two.configure(study={"exclude": ["Study/Biology.canvas"]})
    two.run()
    assert two.cards() == []
    two.configure(study={})
    two.run()
    assert two.cards() == before
    assert two.ratings() == [GOOD, GOOD]


@pytest.mark.parametrize("paste_saved_first", [False, True])
def test_cut_and_paste(two, paste_saved_first):
    before = ids(two)
    steps = [
        lambda: two.draw(GENE),
        lambda: two.draw({**CELL, "id": "f" * 16}, path="Study/B.canvas"),
    ]
    for step in reversed(steps) if paste_saved_first else steps:
        step()
    assert ids(two) == before
    assert two.cards()[0].canvas == "Study/B.canvas"
    assert two.ratings() == [GOOD, GOOD]


def test_a_new_copy_counts_what_is_new_in_it_and_then_shares_the_cards(two):
    two.draw({**CELL, "color": RED}, GENE, path=COPY)
    assert two.ratings() == [GOOD, GOOD, AGAIN]
    two.colour("gene", ORANGE, COPY)
    assert two.ratings() == [GOOD, GOOD, AGAIN, HARD]
    assert {card.canvas for card in two.cards()} == {BIOLOGY}
    (two.vault / BIOLOGY).unlink()
    two.run()
    assert [card.canvas for card in two.cards()] == [COPY, COPY]


def test_keeping_the_conflict_copy_counts_its_review_once(two):
    two.draw(CELL, GENE, path=COPY)
    two.colour("gene", ORANGE, COPY)
    two.wait(hours=1)
    two.write(BIOLOGY, two.read(COPY))
    two.run()
    assert two.ratings() == [GOOD, GOOD, HARD]


def test_a_copy_that_is_reworded_is_shown_and_one_that_is_typed_over_is_new(two):
    two.draw(CELL, GENE, path=COPY)
    two.edit({"cell": {"text": "What is the basic unit of life? :: The cell"}}, COPY)
    assert [card.canvas for card in two.cards()] == [COPY, BIOLOGY]
    two.edit({"gene": {"text": "What is the unit of charge? :: The coulomb"}}, COPY)
    assert [(card.back, card.reps) for card in two.cards()] == [
        ("The cell", 1),
        ("The gene", 1),
        ("The coulomb", 0),
    ]


def test_short_ids_that_recur_by_chance_are_different_cards(desk):
    for name in ("France", "Spain"):
        desk.draw(
            {**node("n", f"Capital of {name}", GREEN), "id": "n1"}, path=f"Study/{name}.canvas"
        )
    assert len(desk.cards()) == len(desk.history()) == 2


def test_a_stale_overwrite_and_its_undoing_rate_nothing(two):
    stale = two.snapshot()
    two.colour("cell", RED)
    current = two.read(BIOLOGY)
    two.write(BIOLOGY, *stale)
    two.wait(hours=1)
    two.write(BIOLOGY, current)
    two.run()
    assert two.ratings() == [GOOD, GOOD, AGAIN]


def test_a_git_checkout_of_several_nodes_rates_nothing(two):
    earlier = two.read(BIOLOGY)
    two.colour("cell", RED)
    two.colour("gene", ORANGE)
    later = two.read(BIOLOGY)
    for version in (earlier, later, earlier):
        two.write(BIOLOGY, version)
        two.wait(minutes=5)
    assert two.ratings() == [GOOD, GOOD, AGAIN, HARD]
    two.colour("cell", RED)
    assert two.ratings()[4:] == [AGAIN]


def test_a_late_save_from_a_phone_is_inserted_in_order_and_reverts_nothing(two):
    on_the_phone = two.now + timedelta(hours=1)
    two.wait(hours=5)
    two.colour("cell", RED)
    two.draw(CELL, {**GENE, "color": ORANGE}, at=on_the_phone)
    assert two.ratings() == [GOOD, GOOD, HARD, AGAIN]


def test_a_name_is_the_same_composed_or_decomposed(desk):
    desk.draw(CELL, path="Study/Cafe\u0301.canvas")
    desk.rename("Study/Cafe\u0301.canvas", "Study/Caf\u00e9.canvas")
    desk.run()
    assert [card.canvas for card in desk.cards()] == ["Study/Caf\u00e9.canvas"]
    assert desk.ratings() == [GOOD]
