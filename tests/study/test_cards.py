"""What is a card, and what are its front and back."""

import pytest

from tests.desk import GREEN, YELLOW, edge, node


def faces(desk):
    return [(card.front, card.back) for card in desk.cards()]


@pytest.mark.parametrize(
    ("text", "front", "back"),
    [
        ("Capital?\n?\nParis", "Capital?", "Paris"),
        ("Capital\r\n---\r\nParis", "Capital", "Paris"),
        ("首都\n？\n巴黎", "首都", "巴黎"),
        ("chat :: cat", "chat", "cat"),
        ("猫：：cat", "猫", "cat"),
        ("猫::cat", "猫", "cat"),
        ("---\ntags: x\n---\nCapital\n---\nParis", "Capital", "Paris"),
        ("```\na\n---\nb\n```\n?\nYAML", "```\na\n---\nb\n```", "YAML"),
        ("Type of `x :: Int` :: an integer", "Type of `x :: Int`", "an integer"),
        ("a :: b\n?\nc", "a :: b", "c"),
        ("Costs $5 :: or $6", "Costs $5", "or $6"),
    ],
)
def test_a_separator_makes_a_card(desk, text, front, back):
    desk.draw(node("n", text))
    assert faces(desk) == [(front, back)]


@pytest.mark.parametrize(
    "text",
    [
        "---\ntitle: x\n---\nJust a note",
        "Question\n?\n",
        "---\nonly a back",
        "```\na :: b\n?\nc\n```",
        "```\nnever closed\n?\nc",
        "$$\na\n?\nb\n$$",
        "$a :: b$",
        "std::vector and rating:: 5",
        "# Title\nand a body",
    ],
)
def test_what_is_not_a_separator(desk, text):
    desk.draw(node("n", text))
    assert desk.cards() == []


@pytest.mark.parametrize("title", ["## Osmosis", "**Osmosis**"])
def test_a_title_is_the_front_of_a_coloured_node(desk, title):
    desk.draw(node("n", f"{title}\nWater crosses a membrane", GREEN))
    assert faces(desk) == [(title, "Water crosses a membrane")]


def test_groups_yellow_and_empty_nodes_are_not_cards(desk):
    desk.draw(
        node("group", colour=GREEN, type="group", label="Cells"),
        node("yellow", "a :: b", YELLOW),
        node("empty", " ", GREEN),
        node("tag", "#study", GREEN),
    )
    assert desk.cards() == []


def test_a_note_is_the_back_of_its_file_node_and_follows_edits(desk):
    desk.write(
        "Notes/Cell.md", "---\na: b\n---\n# Cell\nIntro\n## Parts: main\nNucleus\n## Next\nx ^id"
    )
    shown = {"type": "file", "file": "Notes/Cell.md", "colour": GREEN}
    desk.draw(
        node("part", y=1, subpath="#Parts main", **shown),
        node("block", y=2, subpath="#^id", **shown),
        node("missing", y=3, colour=GREEN, type="file", file="Gone.md"),
        node("image", y=4, colour=GREEN, type="file", file="cell.png"),
        node("link", y=5, colour=GREEN, type="link", url="https://example.org"),
    )
    assert faces(desk) == [
        ("Parts main", "Nucleus"),
        ("Cell", "x"),
        ("Gone", None),
        ("![[cell.png]]", None),
        ("https://example.org", None),
    ]
    desk.write("Notes/Cell.md", "## Parts: main\nNucleus and ribosomes")
    desk.run()
    assert faces(desk)[0] == ("Parts main", "Nucleus and ribosomes")
    assert len(desk.history()) == 5


def test_yellow_nodes_join_in_reading_order_to_make_a_back(desk):
    desk.draw(
        node("q", "Name both"),
        node("second", "two", YELLOW, y=200),
        node("first", "one", YELLOW, y=100),
        edge("q", "second"),
        edge("first", "q"),
    )
    desk.wait(minutes=1)
    assert faces(desk) == [("Name both", "one\n\ntwo")]
    assert desk.history() == []


def test_a_yellow_node_between_two_belongs_to_the_one_that_points_at_it(desk):
    desk.draw(
        node("q", "Asks"),
        node("next", "Follows"),
        node("a", "Answer", YELLOW),
        edge("q", "a"),
        edge("a", "next"),
    )
    assert faces(desk) == [("Asks", "Answer")]


def test_studying_is_opt_in(desk):
    desk.configure(study={"include": ["Study/**", "Maths [2026]"], "exclude": ["**/Old/**"]})
    for path in ("Study/A", "Maths [2026]/B", "Home/C", "Study/Old/D", ".trash/E", "Reviews/F"):
        desk.draw(node(path, colour=GREEN), path=f"{path}.canvas")
    for path, tag in (("Tagged", "#Study/bio"), ("Code", "`#study`"), ("Other", "#studying")):
        desk.draw(node(path, colour=GREEN), node("tag", f"See {tag}"), path=f"{path}.canvas")
    studied = [card.canvas for card in desk.cards()]
    assert studied == ["Study/A.canvas", "Maths [2026]/B.canvas", "Tagged.canvas"]


def test_generated_nodes_are_never_cards_wherever_they_are_pasted(desk):
    desk.configure(study={"include": ["**"]})
    desk.draw(node("cell", "a :: b", GREEN))
    desk.wait(days=1)
    generated = (
        desk.read(desk.offers()[0].path)["nodes"] + desk.read("Reviews/Start here.canvas")["nodes"]
    )
    desk.draw(
        *({**each, "id": f"{n:016x}"} for n, each in enumerate(generated)), path="Pasted.canvas"
    )
    assert len(desk.cards()) == len(desk.history()) == 1
