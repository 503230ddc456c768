"""Anki's collection database, bare or inside a .colpkg or .apkg."""

import json
import sqlite3
import zipfile
import zlib
from contextlib import closing
from datetime import time
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import zstandard

from canvas_daemon.tuning.readers.rows import FIELDS, Rows
from canvas_daemon.tuning.refusals import RefusedLogError
from canvas_daemon.tuning.review_log import DayStart

# Newest first: beside a newer collection, collection.anki2 is an empty stand-in.
_COLLECTIONS = ("collection.anki21b", "collection.anki21", "collection.anki2")
_CHUNK = 2**20
# zipfile raises RuntimeError for encryption and for a compression method that it lacks.
_UNPACKING_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    zstandard.ZstdError,
    EOFError,
    RuntimeError,
    ValueError,
)


def read_package(path: Path, limit: int) -> Rows:
    with TemporaryDirectory(prefix="canvas-daemon-") as folder:
        database = Path(folder, "collection")
        try:
            _unpack(path, database, limit)
        except _UNPACKING_ERRORS as error:
            raise RefusedLogError("damaged", path.name) from error
        return read_collection(database, path.name)._replace(format="package")


def _unpack(path: Path, database: Path, limit: int) -> None:
    """Copies out the collection alone, counting real bytes: a declared size can be wrong."""
    with zipfile.ZipFile(path) as package:
        members = set(package.namelist())
        name = next((name for name in _COLLECTIONS if name in members), None)
        if name is None:
            raise RefusedLogError("not_a_log", path.name)
        with package.open(name) as member, database.open("wb") as target:
            packed = name == _COLLECTIONS[0]
            source = zstandard.ZstdDecompressor().stream_reader(member) if packed else member
            while chunk := source.read(_CHUNK):
                if target.tell() + len(chunk) > limit:
                    raise RefusedLogError("too_large", path.name, value=f"{limit / 2**20:g} MB")
                target.write(chunk)


def read_collection(path: Path, file: str) -> Rows:
    # Immutable, so that SQLite neither changes the file nor leaves -wal and -shm files beside it.
    address = f"{path.resolve().as_uri()}?mode=ro&immutable=1"
    try:
        with closing(sqlite3.connect(address, uri=True)) as database:
            listed = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            tables = {name for (name,) in listed}
            if "revlog" not in tables:
                raise RefusedLogError("not_a_log", file)
            rows = database.execute("SELECT cid, id, ease, max(time, 0), type, factor FROM revlog")
            table = np.fromiter(chain.from_iterable(rows), np.int64).reshape(-1, len(FIELDS))
            return Rows("collection", table, _day_start(database, tables))
    except (sqlite3.DatabaseError, TypeError, ValueError, OverflowError) as error:
        raise RefusedLogError("damaged", file) from error


def _day_start(database: sqlite3.Connection, tables: set[str]) -> DayStart | None:
    """Anki's "next day starts at", which a deck export leaves out."""
    hour = None
    if "config" in tables:
        found = database.execute("SELECT val FROM config WHERE key = 'rollover'").fetchone()
        hour = found and json.loads(found[0])
    elif "col" in tables:
        found = database.execute("SELECT conf FROM col").fetchone()
        settings = found and json.loads(found[0] or "{}")
        hour = settings.get("rollover") if isinstance(settings, dict) else None
    return DayStart(time(hour % 24)) if isinstance(hour, int) else None
