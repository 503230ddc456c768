"""What every reader produces, and how that becomes a review log and an account of the file."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from msgspec import Struct

from canvas_daemon.study.days import Instant
from canvas_daemon.tuning.extraction import mistimed
from canvas_daemon.tuning.memory_model import AGAIN, EASY, Ints
from canvas_daemon.tuning.refusals import RefusedLogError
from canvas_daemon.tuning.review_log import (
    FILTERED,
    LAST_STATE,
    LONGEST_DURATION,
    UNKNOWN,
    DayStart,
    ReviewLog,
    run_starts,
)

Format: TypeAlias = Literal["package", "collection", "revlog", "fsrs_csv", "anki_csv", "json"]
Skip: TypeAlias = Literal["no_rating", "impossible", "repeated"]

FIELDS = ("card", "at", "rating", "duration", "state", "factor")

# 1973 to 2128. In this range a number's size tells seconds from milliseconds.
EARLIEST: Instant = 10**11
LATEST: Instant = 5 * 10**12


class Rows(NamedTuple):
    format: Format
    table: Ints
    """One row per row of the file, with the columns of FIELDS, numbered as Anki does."""
    day_start: DayStart | None = None
    zone_assumed: bool = False


class Contents(Struct, frozen=True):
    """What was found in one file."""

    file: str
    format: Format
    rows: int
    reviews: int
    skipped: dict[Skip, int]
    """Only the reasons that occurred. With `reviews`, they add up to `rows`."""
    mistimed: int
    """Reviews left out of the simulator config for their duration. They still train weights."""
    untimed: int
    cards: int
    first: Instant
    last: Instant
    state_inferred: bool
    zone_assumed: bool
    """Some times named no zone, and were read in the learner's."""
    day_start: DayStart | None


def sift(rows: Rows, file: str) -> tuple[ReviewLog, Contents]:
    """Keeps the rows that are reviews, and counts the others."""
    columns = dict(zip(FIELDS, rows.table.T, strict=True))
    at, rating, state = columns["at"], columns["rating"], columns["state"]
    rated = rating != 0
    possible = (rating >= AGAIN) & (rating <= EASY) & (at >= EARLIEST) & (at < LATEST)
    possible &= (state >= UNKNOWN) & (state <= LAST_STATE)
    columns["duration"] = columns["duration"].clip(UNKNOWN, LONGEST_DURATION)
    # Cramming: a filtered deck that does not reschedule.
    columns["trains"] = (state != FILTERED) | (columns.pop("factor") != 0)
    if not possible.all():
        columns = {name: column[possible] for name, column in columns.items()}
    log = ReviewLog.from_columns(columns, rows.day_start)
    fresh = run_starts(log.card, log.at, log.rating, log.duration)
    skips: dict[Skip, int] = {
        "no_rating": int((~rated).sum()),
        "impossible": int((rated & ~possible).sum()),
        "repeated": int((~fresh).sum()),
    }
    log = log.select(fresh)
    if not len(log):
        raise RefusedLogError("no_scheduling" if rows.format == "package" else "no_reviews", file)
    return log, Contents(
        file=file,
        format=rows.format,
        rows=len(rows.table),
        reviews=len(log),
        skipped={reason: count for reason, count in skips.items() if count},
        mistimed=int(np.count_nonzero(mistimed(log))),
        untimed=int(np.count_nonzero(log.duration == UNKNOWN)),
        cards=int(np.count_nonzero(run_starts(log.card))),
        first=int(log.at.min()),
        last=int(log.at.max()),
        state_inferred=bool((log.state == UNKNOWN).any()),
        zone_assumed=rows.zone_assumed,
        day_start=log.day_start,
    )
