"""Which backup files to merge: a finished day's into one, then a month's, then a year's."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from canvas_daemon.study.days import DAY, Instant, to_datetime
from canvas_daemon.vault.backup import begun_at

# Obsidian Sync carries 5 MB. It also bounds the ids that one merge holds in memory.
_MOST_BYTES = 4_000_000


def to_merge(sizes: Mapping[str, int], now: Instant) -> Iterator[list[str]]:
    """Groups of names, oldest first. Yesterday's are left, since they may still be on their way."""
    yesterday = f"{to_datetime(now - DAY):%Y%m%d}"
    periods = defaultdict(list)
    for name, size in sorted(sizes.items()):
        if (begun := begun_at(name)) and size < _MOST_BYTES / 2:
            ended = (begun[:digits] for digits in (4, 6, 8) if begun[:digits] < yesterday[:digits])
            if period := next(ended, None):
                periods[period].append(name)
    for names in periods.values():
        groups: list[list[str]] = []
        room = -1
        for name in names:
            if sizes[name] > room:
                groups.append([])
                room = _MOST_BYTES
            groups[-1].append(name)
            room -= sizes[name]
        yield from (group for group in groups if len(group) > 1)
