"""Reads a review log in any format. The content decides which; the name is never consulted."""

import codecs
import re
from datetime import tzinfo
from pathlib import Path

from canvas_daemon.tuning.readers.anki import read_collection, read_package
from canvas_daemon.tuning.readers.csv_log import read_csv
from canvas_daemon.tuning.readers.json_log import read_json
from canvas_daemon.tuning.readers.revlog import read_revlog
from canvas_daemon.tuning.readers.rows import Reading, Rows, describe, sift
from canvas_daemon.tuning.refusals import refuse
from canvas_daemon.tuning.review_log import ReviewLog

MEGABYTE = 2**20
COLLECTION_LIMIT = 2048 * MEGABYTE
"""For a collection once unpacked. It goes to a temporary file, not into memory."""
TEXT_LIMIT = 256 * MEGABYTE
"""For the formats that are read whole."""

_REVLOG = re.compile(rb"\n.\x08", re.DOTALL)
_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[{"\]])')
# UTF-32 comes first, because its mark begins with that of UTF-16.
_MARKS = {
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
}


def read_log(path: Path, zone: tzinfo, limit: int = COLLECTION_LIMIT) -> tuple[ReviewLog, Reading]:
    """Raises RefusedLogError unless the file holds reviews. Times without a zone are in `zone`."""
    try:
        rows = _read_rows(path, zone, limit)
    except OSError as error:
        raise refuse("unopenable", path.name, value=error.strerror or str(error)) from error
    log, skipped = sift(rows)
    if not len(log):
        raise refuse("no_scheduling" if rows.format == "package" else "no_reviews", path.name)
    return log, describe(path.name, rows, log, skipped)


def _read_rows(path: Path, zone: tzinfo, limit: int) -> Rows:
    with path.open("rb") as file:
        head = file.read(256)
    if not head:
        raise refuse("empty", path.name)
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return read_package(path, limit)
    is_database = head.startswith(b"SQLite format 3\0")
    limit = limit if is_database else min(limit, TEXT_LIMIT)
    if path.stat().st_size > limit:
        raise refuse("too_large", path.name, value=f"{limit / MEGABYTE:g} MB")
    if is_database:
        return read_collection(path, path.name)
    if _REVLOG.match(head):
        return read_revlog(path.read_bytes(), path.name)
    # Every value that matters is ASCII, so a title in a legacy code page may be garbled freely.
    text = path.read_bytes().decode(_encoding(head), errors="replace").replace("\ufeff", "")
    return (read_json if _JSON.match(text) else read_csv)(text, path.name, zone)


def _encoding(head: bytes) -> str:
    for encoding, marks in _MARKS.items():
        if head.startswith(marks):
            return encoding
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"
