"""Builders for review logs, shared by the tests and the benchmark."""

import sqlite3
from contextlib import closing
from datetime import UTC, time

import numpy as np
from anki.collection import Collection

from canvas_daemon.study.days import DAY, HOUR, Calendar
from canvas_daemon.study.facts import Review, Verdict
from canvas_daemon.study.ratings import Rating
from canvas_daemon.tuning.memory_model import MemoryModel, SimulatedLearner
from canvas_daemon.tuning.readers.detection import read_log
from canvas_daemon.tuning.simulator_config import SimulatorConfig

CALENDAR = Calendar(UTC, time(4))
NOON = 1_700_049_600_000  # 2023-11-15
FIRST_CARD = 1_600_000_000_123

FORGETFUL = (
    *(0.1, 0.3, 0.8, 3.0, 7.0, 0.6, 2.5, 0.01, 1.3, 0.25, 0.7),
    *(1.2, 0.08, 0.25, 1.4, 0.5, 1.6, 0.5, 0.1, 0.07, 0.4),
)


def own_review(card, at, rating, response_ms=None, trains=True):
    verdict = Verdict("colour", Rating(rating))
    return Review(f"{card}@{at}", card, at, verdict, at, response_ms=response_ms, trains=trains)


def rows_of(log):
    return list(zip(*(column.tolist() for column in log.columns().values()), strict=True))


def read_text(folder, text, encoding="utf-8", zone=UTC):
    path = folder / "log.txt"
    path.write_bytes(text.encode(encoding))
    return read_log(path, zone)


def anki_csv(rows):
    """Each row is (id, cid, ease, time, type, factor)."""
    lines = [",".join(map(str, row)) for row in rows]
    return "\n".join(["id,cid,ease,time,type,factor", *lines]) + "\n"


def studied_rows(cards, reviews_each, weights, seed):
    """The rows of a learner whose memory follows `weights`, and who is often early or late."""
    rng = np.random.default_rng(seed)
    learner = SimulatedLearner(MemoryModel(weights), SimulatorConfig())
    day, outcome = rng.integers(0, 300, cards), learner.learn(cards, rng)
    turns = []
    for turn in range(reviews_each):
        at = NOON + day * DAY + np.arange(cards) * 50 + turn + HOUR
        duration = (outcome.seconds * rng.uniform(500, 1500, cards)).astype(int)
        columns = (at, FIRST_CARD + np.arange(cards), outcome.ratings, duration, min(turn, 1), 2500)
        turns.append(np.column_stack(np.broadcast_arrays(*columns)))
        interval = learner.model.interval(outcome.memory.stability, 0.88, maximum=30)
        elapsed = np.ceil(interval * rng.uniform(0.5, 1.5, cards)).astype(int)
        day, outcome = day + elapsed, learner.review(outcome.memory, elapsed, rng)
    return np.concatenate(turns)


def anki_collection(path, rows, rollover=4):
    """A real, open Anki collection with these reviews."""
    collection = Collection(str(path))
    collection.set_config("rollover", rollover)
    note = collection.new_note(collection.models.by_name("Basic"))
    note["Front"] = "A question"
    collection.add_note(note, 1)
    collection.close()
    # Anki's own executemany would take minutes over a million rows.
    rows = np.asarray(rows).tolist()
    with closing(sqlite3.connect(path)) as database, database:
        database.executemany(
            "INSERT INTO revlog (id, cid, ease, time, type, factor, usn, ivl, lastIvl) "
            "VALUES (?, ?, ?, ?, ?, ?, 0, 1, 1)",
            rows,
        )
        database.executemany(
            "INSERT INTO cards VALUES (?, ?, 1, 0, 0, 0, 2, 2, 0, 1, 2500, 1, 0, 0, 0, 0, 0, '')",
            [(card, note.id) for card in {row[1] for row in rows}],
        )
    return Collection(str(path))
