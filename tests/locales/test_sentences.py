"""A template is a literal: anything else would go untranslated, or have its braces filled in."""

import ast
import re
from pathlib import Path

import canvas_daemon
from scripts import catalogues

SOURCE = Path(canvas_daemon.__file__).parent
# Where each call has its last English text.
TEXT_AT = {"msg": 0, "gettext": 0, "must_be": 0, "pgettext": 1, "ngettext": 1}
# mypy cannot tell a literal from other strings. These are what may stand for a Message.
MESSAGES = re.compile(r"what|remedy|fix|warning|_?[A-Z_]+|\*.*|(msg|joined|what\.given)\(.*")


def calls_of(*names):
    for file in SOURCE.rglob("*.py"):
        for call in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(call, ast.Call) and not ast.unparse(call.func).startswith("click."):
                name = getattr(call.func, "attr", getattr(call.func, "id", None))
                if name in names:
                    yield f"{file.relative_to(SOURCE)}:{call.lineno}", name, call


def test_every_sentence_is_a_literal_that_babel_finds_and_has_its_values():
    found = {each.id[1] if each.pluralizable else each.id for each in catalogues.template()}
    for where, name, call in calls_of(*TEXT_AT):
        text = call.args[TEXT_AT[name]]
        assert isinstance(text, ast.Constant) and text.value in found, where
        given = {keyword.arg for keyword in call.keywords}
        given |= {"count"} if name == "ngettext" else set()
        # A message without values may get them later, from `given`.
        if None not in given and (given or name != "msg"):
            assert given == {blank[0] for blank in catalogues.blanks(text.value)}, where


def test_a_problem_is_made_of_literals_or_messages_and_has_its_values():
    for where, _, call in calls_of(*catalogues.ERRORS):
        texts = [each.value for each in call.args if isinstance(each, ast.Constant)]
        others = [ast.unparse(each) for each in call.args if not isinstance(each, ast.Constant)]
        assert all(map(MESSAGES.fullmatch, others)), where
        assert all(text in catalogues.template() for text in texts), where
        blanks = {blank[0] for text in texts for blank in catalogues.blanks(text)}
        assert {keyword.arg for keyword in call.keywords} == blanks, where


def test_no_english_goes_into_a_problem_untranslated():
    for where, _, call in calls_of("UnreadableError", "joined", "verbatim"):
        assert not any(isinstance(each, ast.Constant | ast.JoinedStr) for each in call.args), where
