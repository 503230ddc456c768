"""When to look around, and when to scan, on a clock that may jump."""

import time
from typing import Literal, TypeAlias

import schedule

from canvas_daemon import clock
from canvas_daemon.study.days import SECOND

# How soon a firing, a command's write, or a vault that has come back is noticed.
# A check costs about a millisecond, and is most of what an idle daemon does.
CHECK_SECONDS = 3
# Events catch nearly everything; this finds the rest, and is when the backup is written.
_SCAN_MINUTES = 5
_JUMP_SECONDS = 10

Chore: TypeAlias = Literal["check", "scan", "rewatch"]


class Timers:
    """`schedule` remembers nothing and misses jobs during sleep, so it only says when to look.

    What is owed is decided from the journal.
    """

    def __init__(self) -> None:
        self._due: set[Chore] = set()
        self._scheduler = schedule.Scheduler()
        self._scheduler.every(CHECK_SECONDS).seconds.do(self._due.add, "check")
        self._scheduler.every(_SCAN_MINUTES).minutes.do(self._due.add, "scan")
        self._lead = _lead_of_the_clock()

    def seconds_left(self) -> float:
        return min(self._scheduler.idle_seconds or 0, CHECK_SECONDS)

    def take_due(self) -> set[Chore]:
        lead, self._lead = self._lead, _lead_of_the_clock()
        # After sleep a drive may have been mounted again, which ends its watches without a word.
        if jumped := abs(self._lead - lead) > _JUMP_SECONDS:
            self._due.add("rewatch")
        # `schedule` goes by local time, and would stall for as long as that went back.
        if jumped or (self._scheduler.idle_seconds or 0) > CHECK_SECONDS:
            self._scheduler.run_all()
        self._scheduler.run_pending()
        due = self._due.copy()
        self._due.clear()
        return due


def _lead_of_the_clock() -> float:
    """Changes when the clock is set, and over sleep, which the monotonic clock does not count."""
    return clock.now() / SECOND - time.monotonic()
