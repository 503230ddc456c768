"""FSRS Helper's .revlog: one protobuf message, too simple to be worth a protobuf runtime."""

from array import array
from collections.abc import Iterator
from datetime import time

import numpy as np

from canvas_daemon.tuning.readers.rows import FIELDS, Rows
from canvas_daemon.tuning.refusals import refuse
from canvas_daemon.tuning.review_log import DayStart

_ENTRY, _NEXT_DAY_AT = 1, 4
# The numbers, within an entry, of cid, id, button_chosen, taken_millis, review_kind, ease_factor.
_ENTRY_FIELDS = (2, 1, 4, 8, 9, 7)
_VARINT, _BYTES = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}


def read_revlog(content: bytes, file: str) -> Rows:
    cells = array("Q")
    day_start = None
    try:
        for number, value in _fields(content):
            if number == _ENTRY and isinstance(value, bytes):
                entry = dict(_fields(value))
                cells.extend([int(entry.get(field, 0)) for field in _ENTRY_FIELDS])
            elif number == _NEXT_DAY_AT and isinstance(value, int):
                day_start = DayStart(time(value // 3600 % 24, value // 60 % 60), utc=True)
    except (IndexError, KeyError, OverflowError, ValueError) as error:
        raise refuse("damaged", file) from error
    if day_start is None:  # It is written last, so the file was cut between two entries.
        raise refuse("damaged", file)
    return Rows("revlog", np.frombuffer(cells, np.int64).reshape(-1, len(FIELDS)), day_start)


def _fields(message: bytes) -> Iterator[tuple[int, int | bytes]]:
    position = 0
    while position < len(message):
        tag, position = _varint(message, position)
        number, wire_type = tag >> 3, tag & 7
        if wire_type == _VARINT:
            value, position = _varint(message, position)
            yield number, value
            continue
        if wire_type == _BYTES:
            size, position = _varint(message, position)
        else:
            size = _FIXED_SIZES[wire_type]
        if position + size > len(message):
            raise IndexError("a field runs past the end")
        yield number, message[position : position + size]
        position += size


def _varint(message: bytes, position: int) -> tuple[int, int]:
    value = shift = 0
    while (byte := message[position]) & 0x80:
        value |= (byte & 0x7F) << shift
        position, shift = position + 1, shift + 7
        if shift > 63:
            raise OverflowError("a number is longer than 64 bits")
    return value | byte << shift, position + 1
