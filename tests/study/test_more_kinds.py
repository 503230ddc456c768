"""Clozes, cards that go both ways, edges as questions, pictures and context."""

import pytest

from tests.desk import GOOD, GREEN, RED, YELLOW, edge, node

BOX = r"{\boxed{\,?\,}}"


def faces(desk):
    return [(card.front, card.back) for card in desk.cards()]


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        (
            "==Paris== is on the ==Seine==",
            [(r"\[…\] is on the Seine", "Paris"), (r"Paris is on the \[…\]", "Seine")],
        ),
        (
            "{{c1::北京::城市}}是{{c2::中国}}的{{c1::首都}}",
            [(r"\[城市\]是中国的\[…\]", "北京, 首都"), (r"北京是\[…\]的首都", "中国")],
        ),
        (r"$A = {{c1::\frac{a}{b^{2}}}}$ here", [(f"$A = {BOX}$ here", r"$\frac{a}{b^{2}}$")]),
        (
            r"$$x^{{c1::10}} = {{c2::y + 1::a sum}}$$",
            [(f"$$x^{BOX} = y + 1$$", "$10$"), (r"$$x^{10} = {\boxed{\text{a sum}}}$$", "$y + 1$")],
        ),
        (r"$E = ==mc^2==$", [(f"$E = {BOX}$", "$mc^2$")]),
        (r"$v = 3 \text{ {{c1::m/s}}}$", [(r"$v = 3 \text{ [?]}$", "$m/s$")]),
        (r"Euler: ==$e^{i\pi}$== is -1", [(r"Euler: \[…\] is -1", r"$e^{i\pi}$")]),
        ("Q\n?\nthe ==key== word", [("Q", "the ==key== word")]),
        ("chat ::: cat", [("chat", "cat"), ("cat", "chat")]),
        ("猫：：：cat", [("猫", "cat"), ("cat", "猫")]),
        ("Capital of Japan?::Tokyo", [("Capital of Japan?", "Tokyo")]),
        ("一 :: one\n二 ::: two", [("一", "one"), ("二", "two"), ("two", "二")]),
        (
            "# Capitals\n- Peru :: Lima\non the coast\n- Cuba ::\n- Chile :: Santiago",
            [("# Capitals\nPeru", "Lima\non the coast"), ("# Capitals\nChile", "Santiago")],
        ),
        ("Types\n?\na :: Int\nb :: Bool", [("Types", "a :: Int\nb :: Bool")]),
        ("Types :: \n```\na :: Int\n```", [("Types", "```\na :: Int\n```")]),
        ("`a==b==c` and `{{c1::x}}`", []),
        ("if a == b or c == d", []),
        ("==All of it==", []),
        ("Never {{c1::closed", []),
    ],
)
def test_kinds_of_card(desk, text, cards):
    desk.draw(node("n", text))
    assert faces(desk) == cards


def test_highlights_can_stay_decoration(desk):
    desk.configure(study={"highlights_are_clozes": False})
    desk.draw(node("n", "An ==important== word"))
    assert desk.cards() == []


def test_editing_or_adding_a_cloze_keeps_the_others_and_rates_nothing(desk):
    desk.draw(node("n", "France: ==Paris== is on the ==Sein==", GREEN))
    paris, seine = (card.id for card in desk.cards())
    desk.wait(hours=1)
    desk.edit({"n": {"text": "France: ==Paris== is on the ==river Seine=="}})
    desk.edit({"n": {"text": "==France==: ==Paris== is on the ==river Seine=="}})
    assert [(card.back, card.reps) for card in desk.cards()] == [
        ("Paris", 1),
        ("river Seine", 1),
        ("France", 0),
    ]
    assert [card.id for card in desk.cards()][:2] == [paris, seine]
    assert desk.ratings() == [GOOD, GOOD]


def test_a_line_keeps_its_history_however_its_list_is_edited(desk):
    desk.draw(node("list", "Peru :: Lima", GREEN), node("other", "a :: b\nc :: d"))
    (peru,) = (card.id for card in desk.cards() if card.reps)
    desk.wait(hours=1)
    for edit, front in [
        ({"list": "Cuba :: Havana\nPeru :: Lima"}, "Peru"),
        ({"list": "Peru :: Lima, on the coast\nCuba :: Havana"}, "Peru"),
        ({"list": "Perú :: Lima, on the coast\nCuba :: Havana"}, "Perú"),
        ({"list": "Perú :: Lima, on the coast"}, "Perú"),
        ({"list": "Chile :: Santiago\nPerú :: Lima\nCuba :: Havana"}, "Perú"),
        ({"list": "Chile :: Santiago\nCuba :: Havana"}, None),
        ({"other": "a :: b\nPerú :: Lima\nc :: d"}, "Perú"),
    ]:
        desk.edit({name: {"text": text} for name, text in edit.items()})
        assert {card.id: card.front for card in desk.cards()}.get(peru) == front
        assert [review.card for review in desk.history()] == [peru]


@pytest.mark.parametrize(
    ("with_it", "without"),
    [("a :: b\nc :: d", "a :: b"), ("==Paris== is on the ==Seine==", "==Paris== is on the Seine")],
)
def test_a_card_that_comes_back_to_a_recoloured_node_is_not_rated(desk, with_it, without):
    desk.draw(node("n", with_it, GREEN))
    desk.edit({"n": {"text": without}})
    desk.wait(hours=1)
    desk.colour("n", RED)
    desk.wait(hours=1)
    desk.edit({"n": {"text": with_it}})
    assert [card.reps for card in desk.cards()] == [2, 1]


def test_moving_a_line_into_a_coloured_list_rates_nothing(desk):
    desk.draw(node("old", "a :: b\nc :: d\ne :: f", RED), node("new", "g :: h", GREEN))
    history = desk.history()
    desk.wait(hours=1)
    desk.edit({"old": {"text": "a :: b\nc :: d"}, "new": {"text": "g :: h\ne :: f"}})
    assert desk.history() == history
    assert [card.reps for card in desk.cards()] == [1] * 4


def test_the_lines_of_a_list_come_on_the_same_day_but_not_both_ways(desk):
    desk.draw(node("n", "chat ::: cat\nchien ::: dog"))
    desk.wait(days=1)
    assert [offer.front for offer in desk.offers()] == ["chat", "chien"]


def test_siblings_take_turns(desk):
    desk.configure(triggers={"at": ["07:00", "19:00"]})
    desk.draw(node("n", "chat ::: cat"))
    desk.wait(days=1)
    (first,) = desk.offers()
    desk.answer(first, GREEN)
    assert desk.wait(hours=10) == []
    desk.wait(hours=14)
    assert [first.front] + [offer.front for offer in desk.offers()] == ["chat", "cat"]


def test_a_labelled_edge_is_a_question_if_switched_on(desk):
    desk.draw(
        node("a", "Mitochondria"), node("b", "ATP"), edge("a", "b", label="make"), edge("b", "a")
    )
    assert desk.cards() == []
    desk.configure(study={"edges_are_questions": True})
    desk.run()
    assert faces(desk) == [("Mitochondria\n\n→ make → ?", "ATP")]


def test_a_picture_as_the_back_is_shown_and_never_graded_against(desk):
    desk.draw(
        node("q", "Draw a cell"),
        node("a", colour=YELLOW, type="file", file="cell.png"),
        edge("q", "a"),
    )
    desk.wait(days=1)
    (offer,) = desk.offers()
    assert "![[cell.png]]" in desk.shown(offer, "b")["text"]
    desk.answer(offer, text="A circle")
    desk.wait(minutes=1)
    assert desk.history() == []
    assert "The back is a picture" in desk.feedback(offer)


def test_a_card_with_no_back_shows_its_neighbours(desk):
    desk.draw(
        node("cell", "Cell"),
        node("mito", "Mitochondria", GREEN),
        node("atp", "ATP"),
        edge("cell", "mito", label="holds"),
        edge("mito", "atp", label="make"),
    )
    desk.wait(days=1)
    (offer,) = desk.offers()
    assert offer.front == "Mitochondria\n\nCell → *holds* →"
    assert "> → *make* → ATP" in desk.shown(offer, "b")["text"]
