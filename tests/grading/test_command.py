import json

import pytest
from click.testing import CliRunner

from canvas_daemon.cli.grade import grade
from canvas_daemon.errors import ProblemError
from canvas_daemon.grading.attempt_file import read_attempts
from canvas_daemon.grading.grade import Attempt

LINE = '{"question": "首都？", "reference": "北京", "answer": "北京"}'


def test_a_file_is_graded_in_order_by_the_config_given(tmp_path):
    (tmp_path / "answers").write_text(f"{LINE}\n{LINE.replace('北京', '南京', 1)}", "utf-8")
    (tmp_path / "config.yaml").write_text("grading: {best_rating: good, grader: llm}")
    arguments = [f"{tmp_path}/answers", "--json", "--config", f"{tmp_path}/config.yaml"]
    result = CliRunner().invoke(grade, arguments)
    right, wrong = json.loads(result.stdout)
    assert (right["score"], right["rating"], right["sure"], wrong["rating"]) == (100, 3, True, 1)
    assert "grading.llm.model" in result.stderr


@pytest.mark.parametrize(
    "saved",
    [
        f"{LINE}\r\n\r\n{LINE}\r\n".encode("utf-8-sig"),
        f"{LINE}\n{LINE}".encode("utf-16"),
        json.dumps([json.loads(LINE)] * 2, indent=2).encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "answers").write_bytes(saved)
    assert read_attempts(tmp_path / "answers") == [Attempt("首都？", "北京", "北京")] * 2


@pytest.mark.parametrize(("answer", "encoding"), [("北京", "gbk"), ("Bogotá", "cp1252")])
def test_an_answer_in_a_code_page_is_refused_and_never_guessed(tmp_path, answer, encoding):
    (tmp_path / "answers").write_text(LINE.replace("首都？", "?").replace("北京", answer), encoding)
    with pytest.raises(ProblemError, match="not Unicode"):
        read_attempts(tmp_path / "answers")


@pytest.mark.parametrize(
    ("line", "said"),
    [(LINE[:20], "line 2, is not JSON"), ('{"question": "?"}', 'line 2, has no "reference"')],
)
def test_a_bad_line_is_named(tmp_path, line, said):
    (tmp_path / "answers").write_text(f"{LINE}\n{line}", "utf-8")
    with pytest.raises(ProblemError, match=said):
        read_attempts(tmp_path / "answers")
