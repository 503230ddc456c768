"""Response time, estimated from the gaps between saves."""

from collections.abc import Collection

from msgspec.structs import replace

from canvas_daemon.study.appearances import FileRecord
from canvas_daemon.study.days import MINUTE, SECOND, Instant

_LONGEST_PAUSE = 10 * MINUTE  # After this, the learner was elsewhere and the start is unknown.


def timed(
    record: FileRecord, anchors: Collection[str], saved_at: Instant, cap_seconds: float
) -> tuple[FileRecord, int | None]:
    """Work on a card runs from the last save about another card to the last save about this one.

    So it is unknown for the first card of a sitting, and when one save changes several cards.
    """
    anchor = next(iter(anchors)) if len(anchors) == 1 else ""
    since = None
    if anchor and record.answered_at and 0 < saved_at - record.answered_at <= _LONGEST_PAUSE:
        since = record.answering_since if anchor == record.answering else record.answered_at
    record = replace(record, answering=anchor, answering_since=since, answered_at=saved_at)
    return record, None if since is None else min(saved_at - since, round(cap_seconds * SECOND))
