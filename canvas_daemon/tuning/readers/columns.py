"""Turns named columns of text, from CSV or JSON, into rows of numbers."""

import re
from array import array
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, tzinfo
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from canvas_daemon.study.days import to_instant
from canvas_daemon.tuning.memory_model import Ints
from canvas_daemon.tuning.readers import cells
from canvas_daemon.tuning.readers.rows import EARLIEST, FIELDS, Format, Rows
from canvas_daemon.tuning.refusals import Cause, RefusedLogError
from canvas_daemon.tuning.review_log import UNKNOWN


class _Layout(NamedTuple):
    format: Format
    names: tuple[tuple[str, ...], ...]
    """What each of FIELDS may be called. The first three are required."""
    state: Callable[[str], int]


_LAYOUTS = (
    _Layout(
        "fsrs_csv",
        (
            ("card_id",),
            ("review_time", "review_datetime"),
            ("review_rating", "rating"),
            ("review_duration",),
            ("review_state",),
            (),
        ),
        cells.review_state,
    ),
    _Layout(
        "anki_csv",
        (("cid",), ("id",), ("ease",), ("time",), ("type",), ("factor",)),
        cells.whole_number,
    ),
)
_REQUIRED = 3
_SAMPLE = 200
# What is left of a 13-digit number that passed through 1.71174E+12.
_ROUNDED_TO = 10**7


def _key(name: str) -> str:
    """Case, spacing, punctuation and a note such as "(ms)" do not change a column's name."""
    return re.sub(r"\(ms\)|[\W_]", "", cells.clean(name).lower())


def _positions(layout: _Layout, header: Sequence[str]) -> list[list[int]]:
    """For each of FIELDS, the columns that bear the first of its names to be found."""
    keys = [_key(name) for name in header]
    positions = []
    for names in layout.names:
        wanted = next((key for key in map(_key, names) if key in keys), None)
        positions.append([index for index, key in enumerate(keys) if key == wanted])
    return positions


def _required_found(layout: _Layout, header: Sequence[str]) -> int:
    return sum(map(bool, _positions(layout, header)[:_REQUIRED]))


def is_header(row: Sequence[str]) -> bool:
    """True also if one required column is missing, so that the refusal can name it."""
    return any(_required_found(layout, row) >= _REQUIRED - 1 for layout in _LAYOUTS)


def read_columns(
    header: Sequence[str], rows: Iterable[tuple[int, Sequence[str]]], file: str, zone: tzinfo
) -> Rows:
    """`rows` are numbered for messages, and are at least as long as the header."""
    layout = max(_LAYOUTS, key=lambda layout: _required_found(layout, header))
    positions = _positions(layout, header)
    for field, (names, found) in enumerate(zip(layout.names, positions, strict=True)):
        if len(found) > 1:
            raise RefusedLogError("repeated_column", file, column=header[found[0]])
        if field < _REQUIRED and not found:
            raise RefusedLogError("missing_column", file, column=names[0])

    zone_assumed = False

    def instant(cell: str) -> int:
        nonlocal zone_assumed
        moment = cells.moment(cell)
        if isinstance(moment, datetime):
            zone_assumed = True
            return to_instant(moment.replace(tzinfo=zone))
        return moment

    # Most of the ids decide what they all are, so that a damaged number is not taken for a name.
    rows = iter(rows)
    sample = list(islice(rows, _SAMPLE))
    numbered = 2 * sum(cells.is_number(row[positions[0][0]]) for _, row in sample) >= len(sample)
    card = cells.numbered_card if numbered else cells.named_card
    parsers = (card, instant, cells.rating, cells.duration, layout.state, cells.whole_number)
    present = [field for field, found in enumerate(positions) if found]
    plan = [(positions[field][0], parsers[field]) for field in present]
    values, numbers = array("q"), array("q")
    for number, row in chain(sample, rows):
        numbers.append(number)
        for position, parse in plan:
            try:
                values.append(parse(row[position]))
            except (ValueError, OverflowError) as error:
                cause: Cause = "bad_time" if parse is instant else "bad_value"
                cause = "rounded" if isinstance(error, cells.RoundedError) else cause
                raise RefusedLogError(
                    cause, file, number, header[position], row[position]
                ) from error

    table = np.full((len(numbers), len(FIELDS)), UNKNOWN, np.int64)
    table[:, present] = np.frombuffer(values, np.int64).reshape(-1, len(present))
    for field in (FIELDS.index("card"), FIELDS.index("at")):
        if _was_rounded(table[:, field]):
            raise RefusedLogError(
                "rounded", file, numbers[0], header[plan[field][0]], str(table[0, field])
            )
    return Rows(layout.format, table, zone_assumed=zone_assumed)


def _was_rounded(column: Ints) -> bool:
    """A spreadsheet can write rounded numbers out in full again, as 1711740000000."""
    all_round = ((column >= EARLIEST) & (column % _ROUNDED_TO == 0)).all()
    return bool(all_round and len(column) and column.min() < column.max())
