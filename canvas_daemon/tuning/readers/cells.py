"""Numbers, ids and times as programs and spreadsheets write them. Nothing is guessed."""

import re
import unicodedata
from datetime import datetime
from decimal import Decimal

from canvas_daemon.study.days import Instant, to_instant
from canvas_daemon.tuning.readers.rows import EARLIEST, LATEST
from canvas_daemon.tuning.review_log import UNKNOWN, card_number

_ABSENT = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "none", "null", "\\n"})
_RATINGS = {"manual": 0, "again": 1, "hard": 2, "good": 3, "easy": 4}
_STATES = {"new": 0, "learning": 1, "review": 2, "relearning": 3}

_GROUPED = re.compile(r"([1-9]\d{0,2}([,. '’])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,]0+)?")
_DECIMAL = re.compile(r"[+-]?\d{1,30}(?:[.,]\d{1,30})?(?P<power>[eE][+-]?\d{1,2})?")
_YEAR_FIRST = re.compile(
    r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?[Tt ]+(\d\d?)(:\d\d[\d:.,]*) ?(UTC|GMT|[Zz])?([+-].*)?"
)


class RoundedError(ValueError):
    """A long number in scientific notation that has lost digits."""


def clean(cell: str) -> str:
    """Drops padding, and the apostrophe or ="..." that keeps a spreadsheet from rounding."""
    cell = unicodedata.normalize("NFKC", cell).replace("\u200b", "").replace("−", "-").strip()
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell.lstrip("'")


def is_absent(cell: str) -> bool:
    return clean(cell).lower() in _ABSENT


def whole_number(cell: str, absent: int = UNKNOWN) -> int:
    if cell.isdecimal():
        return int(cell)
    return absent if is_absent(cell) else _integer(cell, exact=False)


def is_number(cell: str) -> bool:
    return _number(clean(cell)) is not None


def numbered_card(cell: str) -> int:
    return int(cell) if cell.isdecimal() else _integer(cell, exact=True)


def named_card(cell: str) -> int:
    if is_absent(cell):
        raise ValueError(cell)
    return card_number(clean(cell))


def rating(cell: str) -> int:
    """1 to 4, or 0 for none."""
    value = _named_number(cell, _RATINGS, absent=0)
    if not 0 <= value <= 4:
        raise ValueError(cell)
    return value


def duration(cell: str) -> int:
    return UNKNOWN if not cell.isdecimal() and is_absent(cell) else max(whole_number(cell), 0)


def review_state(cell: str) -> int:
    """The FSRS tools write Anki's type plus one, and 0 for a card's first row."""
    value = _named_number(cell, _STATES, absent=UNKNOWN)
    return value - 1 if value > 0 else value


def moment(cell: str) -> Instant | datetime:
    """An instant, or a naive datetime if the cell names no zone."""
    if len(cell) == 13 and cell.isdecimal():
        return int(cell)
    cell = clean(cell)
    if match := _YEAR_FIRST.fullmatch(cell):
        year, month, day, hour, rest, utc, offset = match.groups()
        zone = offset or ("Z" if utc else "")
        parsed = datetime.fromisoformat(f"{year}-{month:0>2}-{day:0>2}T{hour:0>2}{rest}{zone}")
        return to_instant(parsed) if parsed.tzinfo else parsed
    if (number := _number(cell, exact=True)) is not None:
        # Milliseconds, seconds, microseconds or nanoseconds: only one can fall in range.
        for instant in (number, number * 1000, number / 10**3, number / 10**6):
            if EARLIEST <= instant < LATEST:
                return int(instant)
    raise ValueError(cell)


def _named_number(cell: str, names: dict[str, int], absent: int) -> int:
    if cell.isdecimal():
        return int(cell)
    name = clean(cell).lower().rpartition(".")[2]  # An enum prints as "Rating.Good".
    return names[name] if name in names else whole_number(cell, absent)


def _integer(cell: str, *, exact: bool) -> int:
    number = _number(clean(cell), exact=exact)
    if number is None or number != int(number):
        raise ValueError(cell)
    return int(number)


def _number(cell: str, *, exact: bool = False) -> Decimal | None:
    if grouped := _GROUPED.fullmatch(cell):
        return Decimal(grouped[1].replace(grouped[2], ""))
    if not (match := _DECIMAL.fullmatch(cell)):
        return None
    number = Decimal(cell.replace(",", "."))
    digits = len(number.as_tuple().digits)
    if exact and match["power"] and digits <= number.adjusted():
        raise RoundedError(cell)
    return number
