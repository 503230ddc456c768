"""A JSON Lines file of attempts, however it was saved."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from canvas_daemon.errors import CommandError
from canvas_daemon.grading.grade import Attempt

_REMEDY = 'Give one JSON object a line, with "question", "reference" and "answer".'
_BETWEEN = re.compile(r"[\s,\ufeff\x1a]*")


def read_attempts(path: Path) -> list[Attempt]:
    """Also takes a JSON array, and objects that are spread over several lines."""
    try:
        data = path.read_bytes()
        # Unicode only, as JSON is. A code page guessed from one line would change an answer.
        text = data.decode(json.detect_encoding(data))
    except OSError as error:
        raise CommandError(f"{path} cannot be read: {error.strerror}.", "Check the path.") from None
    except UnicodeError:
        raise CommandError(f"{path} is not Unicode text.", "Save it as UTF-8.") from None
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return [_attempt(record, where) for record, where in _records(text, path)]


def _records(text: str, path: Path) -> Iterator[tuple[object, str]]:
    # Numbers stay as they were written: 3.10 is not 3.1 on a flashcard.
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, strict=False)
    end = counted = 0
    line = 1
    while (gap := _BETWEEN.match(text, end)) and (start := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise CommandError(f"{path}, line {line}, is not JSON: {error}.", _REMEDY) from None
        if isinstance(value, list):
            yield from ((item, f"{path}, item {at},") for at, item in enumerate(value, 1))
        else:
            yield value, f"{path}, line {line},"


def _attempt(record: object, where: str) -> Attempt:
    if not isinstance(record, dict):
        raise CommandError(f"{where} is not an object.", _REMEDY)
    fields = {key.strip().lower(): value for key, value in record.items()}

    def text(name: str, value: object) -> str:
        if isinstance(value, list | dict):
            raise CommandError(f'{where} has something other than text in "{name}".', _REMEDY)
        # Half of an emoji, from a tool that cuts text short, could not be printed again.
        return "" if value is None else str(value).encode(errors="replace").decode()

    names = ("question", "reference", "answer")
    if absent := [name for name in names if name not in fields]:
        raise CommandError(f'{where} has no "{absent[0]}".', _REMEDY)
    question, reference, answer = (text(name, fields[name]) for name in names)
    others = fields.get("other_references") or []
    others = others if isinstance(others, list) else [others]
    return Attempt(question, reference, answer, tuple(text("other_references", o) for o in others))
