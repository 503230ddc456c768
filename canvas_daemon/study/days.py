"""Instants and study days: the one day convention that scheduling and training share."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from typing import TypeAlias

Instant: TypeAlias = int
"""Milliseconds since the Unix epoch."""

Day: TypeAlias = int
"""A study day, numbered by the `date.toordinal()` of the date on which it starts."""

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


def to_instant(moment: datetime) -> Instant:
    return (moment - _EPOCH) // _MILLISECOND


def to_datetime(instant: Instant) -> datetime:
    return _EPOCH + timedelta(milliseconds=instant)


def clock_time(text: str) -> time:
    hour, minute = text.split(":")
    return time(int(hour), int(minute))


@dataclass(frozen=True, slots=True)
class Calendar:
    """The learner's time zone, and the wall-clock time at which their day turns over."""

    zone: tzinfo
    day_start: time

    def local(self, instant: Instant) -> datetime:
        return to_datetime(instant).astimezone(self.zone)

    def day(self, instant: Instant) -> Day:
        # Comparing instants, not clock faces, keeps days in order through a repeated hour.
        day = datetime.fromtimestamp(instant // SECOND, self.zone).toordinal()
        return day if instant >= self.start(day) else day - 1

    def start(self, day: Day) -> Instant:
        return _instant_on(day, self.day_start, self.zone)

    def local_start(self, day: Day) -> datetime:
        return self.local(self.start(day))

    def at(self, day: Day, clock: time) -> Instant:
        """When `clock` comes round within the study day, which may be after midnight."""
        return _instant_on(day + (clock < self.day_start), clock, self.zone)


@lru_cache(maxsize=8192)
def _instant_on(ordinal: int, clock: time, zone: tzinfo) -> Instant:
    return to_instant(datetime.combine(date.fromordinal(ordinal), clock, zone))
