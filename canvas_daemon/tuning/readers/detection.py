"""Reads a review log in any format. The content decides which; the name is never consulted."""

import re
from contextlib import suppress
from datetime import tzinfo
from pathlib import Path

import chardet
import numpy as np

from canvas_daemon.errors import cause_of
from canvas_daemon.tuning.readers.anki import read_collection, read_package
from canvas_daemon.tuning.readers.csv_log import read_csv
from canvas_daemon.tuning.readers.json_log import read_json
from canvas_daemon.tuning.readers.revlog import read_revlog
from canvas_daemon.tuning.readers.rows import Contents, Rows, sift
from canvas_daemon.tuning.refusals import RefusedLogError
from canvas_daemon.tuning.review_log import ReviewLog

MEGABYTE = 2**20
COLLECTION_LIMIT = 2048 * MEGABYTE
"""For a collection once unpacked. It goes to a temporary file, not into memory."""
TEXT_LIMIT = 256 * MEGABYTE
"""For the formats that are read whole."""

_REVLOG = re.compile(rb"\n.\x08", re.DOTALL)
_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[{"\]])')
# A log has too few letters to tell more code pages apart. These two are what Excel saves in
# Western Europe and in China.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "gb18030"),
)


def read_log(path: Path, zone: tzinfo, limit: int = COLLECTION_LIMIT) -> tuple[ReviewLog, Contents]:
    """Raises RefusedLogError unless the file holds reviews. Times without a zone are in `zone`."""
    try:
        return sift(_read_rows(path, zone, limit), path.name)
    except OSError as error:
        raise RefusedLogError("unopenable", path.name, value=cause_of(error)) from error


def without_garbled(imported: ReviewLog, path: Path, zone: tzinfo) -> ReviewLog:
    """`imported`, less the reviews that format 1 took from this text log under garbled names.

    It read every code page as UTF-8, which gave a card with a non-ASCII name another number.
    """
    with suppress(OSError, RefusedLogError):
        if "\ufffd" in (text := path.read_bytes().decode(errors="replace")):
            garbled, _ = sift(_read_text(text, path.name, zone), path.name)
            renamed = np.setdiff1d(garbled.card, read_log(path, zone)[0].card)
            is_twin = np.isin(imported.card, renamed) & np.isin(imported.at, garbled.at)
            return imported.select(~is_twin)
    return imported


def _read_rows(path: Path, zone: tzinfo, limit: int) -> Rows:
    with path.open("rb") as file:
        head = file.read(256)
    if not head:
        raise RefusedLogError("empty", path.name)
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return read_package(path, limit)
    is_database = head.startswith(b"SQLite format 3\0")
    limit = limit if is_database else min(limit, TEXT_LIMIT)
    if path.stat().st_size > limit:
        raise RefusedLogError("too_large", path.name, value=f"{limit / MEGABYTE:g} MB")
    if is_database:
        return read_collection(path, path.name)
    if _REVLOG.match(head):
        return read_revlog(path.read_bytes(), path.name)
    content = path.read_bytes()
    found = chardet.detect(content, include_encodings=_ENCODINGS, no_match_encoding="utf-8")
    if found["encoding"] is None:
        raise RefusedLogError("not_a_log", path.name)
    # Times and ratings are ASCII, so a title in another code page may be garbled freely.
    return _read_text(content.decode(found["encoding"], errors="replace"), path.name, zone)


def _read_text(text: str, file: str, zone: tzinfo) -> Rows:
    text = text.replace("\ufeff", "")
    return (read_json if _JSON.match(text) else read_csv)(text, file, zone)
