"""The imported reviews as the bytes of one file: MessagePack inside a checksummed zstd frame."""

from typing import Any

import msgspec
import numpy as np
import zstandard

from canvas_daemon.errors import ProblemError
from canvas_daemon.tuning.review_log import COLUMN_TYPES, DayStart, ReviewLog

_VERSION = 1


class DamagedStoreError(ProblemError):
    """The stored log cannot be read, and has to be rebuilt from the dropped files."""


class _Header(msgspec.Struct):
    version: int


class _Stored(_Header):
    day_start: DayStart | None
    columns: dict[str, bytes]


def encode_log(log: ReviewLog) -> bytes:
    columns = {
        name: column.astype(_little_endian(name)).tobytes()
        for name, column in log.columns().items()
    }
    packed = msgspec.msgpack.encode(_Stored(_VERSION, log.day_start, columns))
    return zstandard.ZstdCompressor(write_checksum=True).compress(packed)


def decode_log(content: bytes, file_name: str) -> ReviewLog:
    try:
        frame = zstandard.ZstdDecompressor().decompressobj()
        packed = frame.decompress(content)
        if not frame.eof:
            raise ValueError("cut off before the checksum")
        if msgspec.msgpack.decode(packed, type=_Header).version > _VERSION:
            raise ProblemError(
                "{file_name} was written by a newer canvas-daemon.",
                "Upgrade canvas-daemon.",
                file_name=file_name,
            )
        stored = msgspec.msgpack.decode(packed, type=_Stored)
        columns: dict[str, Any] = {
            name: np.frombuffer(stored.columns[name], _little_endian(name)) for name in COLUMN_TYPES
        }
    except (zstandard.ZstdError, msgspec.DecodeError, KeyError, ValueError) as error:
        raise DamagedStoreError(
            "{file_name}, which holds the imported reviews, is damaged.",
            "Delete it and drop your exports in the inbox again.",
            file_name=file_name,
        ) from error
    return ReviewLog(**columns, day_start=stored.day_start)


def _little_endian(column: str) -> np.dtype[Any]:
    return np.dtype(COLUMN_TYPES[column]).newbyteorder("<")
