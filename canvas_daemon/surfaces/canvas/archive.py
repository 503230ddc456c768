"""Clearing old review canvases out of the way, without ever losing an answer."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from canvas_daemon.journal.offers import Offers
from canvas_daemon.study.days import DAY, HOUR, Calendar, Instant
from canvas_daemon.study.facts import Published
from canvas_daemon.study.triggers import CRAM, is_standing
from canvas_daemon.vault import layout
from canvas_daemon.vault.writing import ReviewsFolder

_IN_USE = HOUR
_KEPT_UNANSWERED = 30 * DAY


def archive(vault: Path, offers: Offers, calendar: Calendar, now: Instant) -> None:
    """Earlier canvases move to the archive; untouched ones leave it after a month."""
    folder, fired_at = ReviewsFolder(vault), offers.last_fired_at()
    for path, file in _review_canvases(vault, layout.REVIEWS):
        published = offers.published(file.stem)
        if published and _stays(published, calendar, fired_at, now):
            continue
        with suppress(FileNotFoundError):
            edited_lately = abs(now - file.stat().st_mtime * 1000) < _IN_USE
            if not edited_lately or (published and folder.meaning_of(path) == published.meaning):
                folder.move(path, layout.ARCHIVE)
    for path, file in _review_canvases(vault, layout.ARCHIVE):
        name = file.stem
        published = offers.published(name)
        if not published or now - published.at < _KEPT_UNANSWERED or offers.any_touched(published):
            continue
        if folder.meaning_of(path) == published.meaning:
            folder.delete(path)
            folder.delete(layout.feedback_note(name))


def _stays(published: Published, calendar: Calendar, fired_at: Instant, now: Instant) -> bool:
    today = calendar.day(now)
    if published.trigger == CRAM:  # No firing takes its place.
        return published.day >= today or abs(now - published.at) < _IN_USE
    return published.at == fired_at or is_standing(published, today, calendar)


def _review_canvases(vault: Path, folder: str) -> Iterator[tuple[str, Path]]:
    for file in sorted((vault / folder).glob("review_*_????????_??????*.canvas")):
        yield f"{folder}/{file.name}", file
