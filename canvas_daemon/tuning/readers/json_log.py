"""py-fsrs review logs: a JSON list, one object per line, or an object that holds the list."""

import json
import re
from collections.abc import Iterator
from datetime import tzinfo
from typing import Any

from canvas_daemon.tuning.readers.columns import is_header, read_columns
from canvas_daemon.tuning.readers.rows import Rows
from canvas_daemon.tuning.refusals import RefusedLogError

_NEXT_VALUE = re.compile(r"[^\s,\x1a]")
# Numbers stay as they were written, so that they meet the same checks as the cells of a CSV.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str)


def read_json(text: str, file: str, zone: tzinfo) -> Rows:
    try:
        values = list(_values(text))
        records = [record for value in values for record in _records(value)]
    except (ValueError, RecursionError) as error:
        raise RefusedLogError("damaged", file) from error
    header = list(dict.fromkeys(key for record in records for key in record))
    if not is_header(header):
        raise RefusedLogError("no_reviews" if values == [[]] else "not_a_log", file)
    rows = ([_cell(record.get(key)) for key in header] for record in records)
    return read_columns(header, enumerate(rows, 1), file, zone)._replace(format="json")


def _values(text: str) -> Iterator[Any]:
    position = 0
    while start := _NEXT_VALUE.search(text, position):
        value, position = _DECODER.raw_decode(text, start.start())
        yield value


def _records(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, list):
        for item in value:
            # A list of ReviewLog.to_json() results holds each record as a string.
            is_encoded = isinstance(item, str) and item.startswith("{")
            yield from _records(_DECODER.decode(item) if is_encoded else item)
    elif isinstance(value, dict):
        holders = [item for item in value.values() if isinstance(item, list | dict)]
        if holders and not is_header(list(value)):
            yield from (record for record in _records(holders) if is_header(list(record)))
        else:
            yield value


def _cell(value: Any) -> str:
    return "" if value is None else str(value)
