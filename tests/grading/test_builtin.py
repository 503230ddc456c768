import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from canvas_daemon.config.grading import Grading
from canvas_daemon.config.schema import Bands
from canvas_daemon.grading.builtin.evidence import evidence_of
from canvas_daemon.grading.grade import PASS_LINE, Attempt, Fault, Grade, rating_of
from canvas_daemon.grading.graders import grade
from canvas_daemon.study.ratings import Rating


def graded(back, answer, question="What is it?", accepted=()):
    return grade([Attempt(question, back, answer, accepted)], Grading())[0]


@pytest.mark.parametrize(
    ("back", "answer"),
    [
        ("Bogotá", "BOGOTA"),
        ("Mitochondria", "mitocondria"),
        ("**[[Charles Darwin|Darwin]]**", "darwin"),
        ("Red, green and blue", "blue, red, green"),
        ("1949年", "１９４９"),
        ("206", "two hundred and six"),
        ("56个", "五十六个"),
        ("1.5 km", "1500 metres"),
        ("20 July 1969", "1969-07-20"),
        (r"$E_k = \frac{1}{2}\, m v^2$", "mv²/2"),
        ("V = IR", "I = V/R"),
        ("Tuples are immutable", "tuples are not mutable"),
        ("造纸术、印刷术、火药、指南针", "火药，指南针，造纸术，印刷术"),
    ],
)
def test_another_way_to_write_the_back_is_surely_right(back, answer):
    result = graded(back, answer)
    assert result.score >= 80 and result.sure


@pytest.mark.parametrize(
    ("back", "answer", "fault"),
    [
        ("Paris", "not Paris", Fault("negation", "not Paris")),
        ("鲸是哺乳动物", "鲸不是哺乳动物", Fault("negation", "不是哺乳动物")),
        ("Paris", "anything but Paris", Fault("negation", "but Paris")),
        ("It is exothermic", "endothermic", Fault("opposite", "endothermic")),
        ("1945", "1954", Fault("number", "1954")),
        ("-273 °C", "273 °C", Fault("number", "273 °C")),
        ("42 km", "42 miles", Fault("unit", "42 miles")),
        ("$E = mc^2$", "E = mc^3", Fault("formula", "E = mc^3")),
        ("Cats eat mice", "mice eat cats", Fault("swapped", "mice eat cats")),
        ("Lima", "Lima or Quito", Fault("guesses", "Lima or Quito")),
        ("Lima", "what is it", Fault("copied_question", "what is it")),
        ("Lima", "I don't know", Fault("no_answer", "I don't know")),
        ("东京", "不知道", Fault("no_answer", "不知道")),
    ],
)
def test_a_fault_fails_the_answer_and_is_quoted(back, answer, fault):
    result = graded(back, answer)
    assert result.score < PASS_LINE and result.sure
    assert result.faults == (fault,)


@pytest.mark.parametrize(
    ("back", "answer"),
    [("Iran", "Iraq"), ("Austria", "Australia"), ("nitrate", "nitrite"), ("叶绿体", "叶绿素")],
)
def test_a_lookalike_is_not_a_typo(back, answer):
    assert graded(back, answer).score < PASS_LINE


def test_denying_the_question_is_a_negation():
    result = graded("Paris", "Paris is not the capital", "What is the capital of France?")
    assert result.score < PASS_LINE and result.faults[0].kind == "negation"


def test_what_may_be_two_guesses_is_never_sure():
    assert not graded("Paris", "London, Paris").sure


def test_half_a_list_fails_and_the_rest_is_named_as_the_back_spells_it():
    result = graded("- Adenine\n- Thymine\n- Guanine\n- Cytosine", "guanine, adenine")
    assert result.score < PASS_LINE
    assert result.missing == ("Thymine", "Cytosine")


def test_an_answer_that_the_learner_once_passed_is_surely_right():
    assert graded("1945", "the year after 1944").score < PASS_LINE
    result = graded("1945", "The year after 1944.", accepted=("the year after 1944",))
    assert (result.score, result.sure, result.faults) == (100, True, ())


@pytest.mark.parametrize(
    ("score", "sure", "best", "rating"),
    [
        (100, True, "easy", Rating.EASY),
        (100, True, "good", Rating.GOOD),
        (100, False, "easy", Rating.HARD),
        (39, False, "easy", Rating.AGAIN),
    ],
)
def test_doubt_and_best_rating_cap_the_rating(score, sure, best, rating):
    assert rating_of(Grade(score, sure, "builtin"), Bands(), Grading(best_rating=best)) == rating


PIECES = r"not a the x 0 1.5 / ^ ( ) = - km per two half 一 万 不 、 。 ** $ \frac { } or May é ٣"
TEXTS = st.text(max_size=30) | st.lists(
    st.sampled_from([*PIECES.split(), " ", " ", "\n", ","]), max_size=12
).map("".join)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(TEXTS, TEXTS, TEXTS)
def test_any_text_can_be_read_and_the_back_itself_is_right(question, back, answer):
    assert 0 <= evidence_of(Attempt(question, back, answer)).completeness <= 1
    assert evidence_of(Attempt(question, back, back)).right or not back.strip()


def test_the_built_in_grader_loads_nothing_heavy():
    script = (
        "import sys; from canvas_daemon.grading.graders import *;"
        "grade([Attempt('q', 'a red fox', 'fox')], Grading());"
        "print({'numpy', 'httpx', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
