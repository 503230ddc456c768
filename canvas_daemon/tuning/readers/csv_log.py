"""The FSRS tools' revlog.csv and dumps of Anki's revlog table, as spreadsheets save them."""

import csv
import io
from collections.abc import Iterator
from datetime import tzinfo
from itertools import islice

from canvas_daemon.tuning.readers.columns import is_header, read_columns
from canvas_daemon.tuning.readers.rows import Rows
from canvas_daemon.tuning.refusals import RefusedLogError

_DELIMITERS = ",;\t| "
_MOST_TITLE_ROWS = 50
_TOTALS = ("total", "totals", "sum", "合计", "总计")
_OPENING = 2**16
# The sqlite3 shell prints no header unless it is asked to.
_REVLOG_TABLE = ["id", "cid", "usn", "ease", "ivl", "lastIvl", "factor", "time", "type"]


def read_csv(text: str, file: str, zone: tzinfo) -> Rows:
    for delimiter in _DELIMITERS:
        if found := _find_header(text[:_OPENING], delimiter):
            header, skip = found
            rows = islice(_numbered_rows(text, delimiter), skip, None)
            try:
                return read_columns(header, _reviews(rows, header, file), file, zone)
            except csv.Error as error:
                raise RefusedLogError("damaged", file) from error
    raise RefusedLogError("not_a_log" if text.strip() else "empty", file)


def _numbered_rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(text.rstrip("\x1a"), newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    return ((reader.line_num, row) for row in reader)


def _find_header(opening: str, delimiter: str) -> tuple[list[str], int] | None:
    """The names of the columns, and the number of rows before the first review."""
    for index, (_, row) in enumerate(islice(_numbered_rows(opening, delimiter), _MOST_TITLE_ROWS)):
        # Split at spaces, any sentence about "card_id and rating" would pass for a header.
        if is_header(row) and (delimiter != " " or index == 0):
            return row, index + 1
        if len(row) == len(_REVLOG_TABLE) and all(
            len(cell) == 13 and cell.isdecimal() for cell in row[:2]
        ):
            return _REVLOG_TABLE, index
    return None


def _reviews(
    rows: Iterator[tuple[int, list[str]]], header: list[str], file: str
) -> Iterator[tuple[int, list[str]]]:
    width = max(index for index, name in enumerate(header, 1) if name.strip())
    for number, row in rows:
        if not (row and row[0][:1].isdecimal()) and _is_decoration(row, width):
            continue
        if len(row) < width or any(cell.strip() for cell in row[len(header) :]):
            raise RefusedLogError("ragged_row", file, number)
        yield number, row


def _is_decoration(row: list[str], width: int) -> bool:
    """A blank row, a remark, a row of units or totals, or the header again in joined files."""
    filled = [cell.strip() for cell in row if cell.strip()]
    if not any(character.isdecimal() for cell in filled for character in cell):
        return True
    is_remark = len(filled) == 1 or (filled[0].startswith("#") and len(row) < width)
    is_total = filled[0].lower().rstrip(":") in _TOTALS
    return is_total or (is_remark and not filled[0][0].isdecimal())
