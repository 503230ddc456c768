"""Clozes, cards that go both ways, edges as questions, pictures and context."""

import pytest

from tests.desk import GOOD, GREEN, YELLOW, edge, node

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
        (
            "## Nouns\nchat :: cat\n## Verbs\n- [ ] lire :: read\n\n---\nboire :: drink\n\n#french",
            [("## Nouns\nchat", "cat"), ("## Verbs\nlire", "read"), ("## Verbs\nboire", "drink")],
        ),
        (
            "- Nouns\n\t- chat :: cat\n- Verbs\n\t- lire :: read",
            [("- Nouns\nchat", "cat"), ("- Verbs\nlire", "read")],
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
