"""FSRS Helper's .revlog: one protobuf message, of which only the fields we read are declared."""

from datetime import time
from itertools import chain
from operator import attrgetter
from typing import Any

import numpy as np
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessages

from canvas_daemon.tuning.readers.rows import FIELDS, Rows
from canvas_daemon.tuning.refusals import RefusedLogError
from canvas_daemon.tuning.review_log import DayStart

# The numbers, within an entry, of cid, id, button_chosen, taken_millis, review_kind, ease_factor.
_FIELD_NUMBERS = (2, 1, 4, 8, 9, 7)


def read_revlog(content: bytes, file: str) -> Rows:
    try:
        log = _message_class().FromString(content)
    except DecodeError as error:
        raise RefusedLogError("damaged", file) from error
    if not log.HasField("next_day_at"):  # It is written last, so the file was cut between entries.
        raise RefusedLogError("damaged", file)
    cells = np.fromiter(chain.from_iterable(map(attrgetter(*FIELDS), log.entries)), np.int64)
    clock = time(log.next_day_at // 3600 % 24, log.next_day_at // 60 % 60)
    return Rows("revlog", cells.reshape(-1, len(FIELDS)), DayStart(clock, utc=True))


def _message_class() -> Any:
    schema = FileDescriptorProto(name="revlog.proto")
    entry, log = schema.message_type.add(name="Entry"), schema.message_type.add(name="Log")
    for name, number in zip(FIELDS, _FIELD_NUMBERS, strict=True):
        entry.field.add(name=name, number=number, type="TYPE_INT64")
    log.field.add(name="entries", number=1, type_name="Entry", label="LABEL_REPEATED")
    log.field.add(name="next_day_at", number=4, type="TYPE_UINT64")
    return GetMessages([schema])["Log"]
