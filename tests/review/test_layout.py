from itertools import combinations

import pytest
from markdown_it import MarkdownIt

from tests.desk import GREEN, PURPLE, YELLOW, node


def offered(desk, *texts):
    desk.configure(limits={"new_per_day": 100})
    desk.draw(*(node(f"n{n}", text, y=n) for n, text in enumerate(texts)))
    desk.wait(days=1)
    return desk.offers()


def test_a_card_has_a_question_an_answer_a_folded_back_and_feedback(desk):
    (offer,) = offered(desk, "Unit of life :: The cell")
    question, answer, back = (desk.shown(offer, kind) for kind in "qab")
    assert offer.path == "Reviews/review_trigger_1_20260303_100002.canvas"
    assert (question["text"], question["color"]) == ("Unit of life", PURPLE)
    assert (answer["text"], answer["color"]) == ("", YELLOW)
    assert desk.read(offer.path)["edges"] == [
        {
            "id": f"e_{offer.key}",
            "fromNode": question["id"],
            "fromSide": "bottom",
            "toNode": answer["id"],
            "toSide": "top",
        }
    ]
    assert back["text"].replace("\u00a0", " ").splitlines() == [
        "> [!question]- Show the back",
        "> The cell",
        ">",
        "> 🟥 1d 🟧 1d 🟩 2d 🟪 8d",
        ">",
        "> From [[Study/Biology.canvas|Biology]]",
    ]
    assert "cell" not in desk.feedback(offer)


@pytest.mark.parametrize("count", [1, 7, 40])
def test_no_two_nodes_overlap(desk, count):
    offers = offered(
        desk,
        *(f"{n} {'问题' * n * 3} :: {'long answer ' * (n % 7 * 15 + 1)}" for n in range(count)),
    )
    nodes = desk.read(offers[0].path)["nodes"]
    assert len(offers) == count
    for a, b in combinations(nodes, 2):
        assert any(
            a[start] + a[size] <= b[start] or b[start] + b[size] <= a[start]
            for start, size in (("x", "width"), ("y", "height"))
        )


def test_chinese_takes_more_room_than_as_many_latin_letters(desk):
    fronts = ("word " * 40, "汉字" * 100)
    latin, chinese = offered(desk, *(f"{front} :: back" for front in fronts))
    assert desk.shown(chinese, "q")["height"] > desk.shown(latin, "q")["height"] * 1.3


def test_maths_links_embeds_and_code_arrive_intact(desk):
    front = "Solve $$\\frac{a}{b} < c_1$$ for [[Algebra|这个]] ![[graph.png|200]]"
    back = "$x^2 \\le 4$\n\n![alt](a%20b.png) `<div>`\n```py\nif a:\n    b\n```"
    (offer,) = offered(desk, f"{front}\n?\n{back}")
    assert offer.front == front
    lines = desk.shown(offer, "b")["text"].splitlines()
    assert "\n".join(line[2:] for line in lines[1:-4]) == back


@pytest.mark.parametrize(
    "back",
    [
        "a\n\n# Heading\n\nb",
        "```\nnever closed",
        "a </blockquote></div> b",
        "a <!-- b",
        "a\u2028b",
        "%% b",
        "$$ b",
    ],
)
def test_a_back_cannot_break_out_of_its_callout_or_its_section(desk, back):
    first, second = offered(desk, f"Q\n?\n{back}", "Other :: thing")
    text = desk.shown(first, "b")["text"]
    html = MarkdownIt().render(text)
    assert html.count("<blockquote>") == html.count("</blockquote>") == 1
    assert html.endswith("|Biology]]</p>\n</blockquote>\n")
    assert not any(opener in text for opener in ("%%", "$$", " <!--"))
    desk.answer(first, GREEN)
    assert "Next review" in desk.feedback(first)
    assert "once you answer" in desk.feedback(second)


def test_a_source_with_an_awkward_name_is_still_linked(desk):
    desk.draw(node("n", "a :: b"), path="Study/C [old] | 100%.canvas")
    desk.wait(days=1)
    back = desk.shown(desk.offers()[0], "b")["text"]
    assert back.endswith("(Study/C%20%5Bold%5D%20%7C%20100%25.canvas)")


def test_a_note_is_embedded_so_that_its_own_links_work(desk):
    desk.write("Notes/Cell.md", "# Parts\n![](pictures/cell.png)")
    desk.draw(node("n", colour=GREEN, type="file", file="Notes/Cell.md", subpath="#Parts"))
    desk.wait(days=1)
    assert "> ![[Notes/Cell.md#Parts]]" in desk.shown(desk.offers()[0], "b")["text"]


def test_chinese_pages_and_feedback_that_outlives_a_change_of_language(desk):
    desk.configure(language="zh")
    (offer,) = offered(desk, "首都 :: 北京")
    assert desk.legend(offer).startswith("# 24 小时后的复习")
    assert "从这里开始" in desk.read("Reviews/Start here.canvas")["nodes"][0]["text"]
    desk.configure(language="en")
    desk.answer(offer, GREEN)
    assert "Good · your colour" in desk.feedback(offer)
