"""`Reviews/Backup/`: every fact, as one gzip file of JSON Lines per month. Files only grow."""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import msgspec

from canvas_daemon.errors import NewerFormatError
from canvas_daemon.study.days import Instant, to_datetime
from canvas_daemon.study.facts import Entry
from canvas_daemon.study.newer import refusing_newer
from canvas_daemon.vault.layout import BACKUP
from canvas_daemon.vault.writing import ReviewsFolder

FORMAT_VERSION = 1

_GZIP_FRAME = 31
_HEADER_KEY = b'{"canvas_daemon_backup":'
_HEADER = b"%s%d}\n" % (_HEADER_KEY, FORMAT_VERSION)
_decode = msgspec.json.Decoder(Entry).decode


class Backup(NamedTuple):
    entries: list[Entry]
    damaged: list[str]
    """Files that could be read only in part."""


def backup_files(root: Path) -> list[Path]:
    return sorted(file for file in (root / BACKUP).glob("*.gz") if file.is_file())


def backup_sizes(root: Path) -> dict[str, int]:
    return {file.name: file.stat().st_size for file in backup_files(root)}


def append_to_backup(
    root: Path, entries: Iterable[Entry], now: Instant, avoid: Iterable[str] = ()
) -> None:
    """Add any entries to this month's file, or to a new one if that is named in `avoid`."""
    name = f"{to_datetime(now):%Y-%m}"
    while f"{name}.jsonl.gz" in avoid:
        name += "+"
    lines = (msgspec.json.encode(entry) + b"\n" for entry in entries)
    if first := next(lines, None):
        packed = _packed(chain([_HEADER, first], lines))
        ReviewsFolder(root).extend(f"{BACKUP}/{name}.jsonl.gz", packed)


def _packed(lines: Iterable[bytes]) -> Iterator[bytes]:
    """Streamed, because memory that a daemon has once used is seldom given back."""
    packer = zlib.compressobj(wbits=_GZIP_FRAME)
    yield from map(packer.compress, lines)
    yield packer.flush()


def read_backup(root: Path) -> Backup:
    """Each fact once and in order, whatever conflict copies a sync tool has added."""
    by_id: dict[str, Entry] = {}
    damaged = []
    for file in backup_files(root):
        try:
            for entry in _entries(file):
                by_id.setdefault(entry.id, entry)
        except (OSError, EOFError, ValueError, zlib.error):
            damaged.append(file.name)
    return Backup(sorted(by_id.values(), key=lambda entry: entry.seq), damaged)


def _entries(file: Path) -> Iterator[Entry]:
    where = f"{BACKUP}/{file.name}"
    with gzip.open(file) as lines, refusing_newer(where):
        for line in lines:
            if not line.startswith(_HEADER_KEY):
                yield _decode(line)
            elif int(line[len(_HEADER_KEY) :].strip(b"}\r\n")) > FORMAT_VERSION:
                raise NewerFormatError.at(where)
