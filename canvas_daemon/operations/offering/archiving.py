"""Clearing old review canvases out of the way, without ever losing an answer."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.study.days import DAY, HOUR, Day, Instant
from canvas_daemon.study.facts import Published
from canvas_daemon.study.triggers import CRAM, is_standing
from canvas_daemon.vault import layout

_IN_USE = HOUR
_KEPT_UNANSWERED = 30 * DAY


def archive(workspace: Workspace, today: Day, now: Instant) -> None:
    """Canvases published before now move to the archive; untouched ones leave it after a month."""
    offers, folder = workspace.journal.offers, workspace.folder
    for path, file in _review_canvases(workspace, layout.REVIEWS):
        published = offers.published(file.stem)
        if published and _stays(workspace, published, today, now):
            continue
        with suppress(FileNotFoundError):
            edited_lately = abs(now - file.stat().st_mtime * 1000) < _IN_USE
            if not edited_lately or (published and folder.meaning_of(path) == published.meaning):
                folder.move(path, layout.ARCHIVE)
    for path, file in _review_canvases(workspace, layout.ARCHIVE):
        name = file.stem
        published = offers.published(name)
        if not published or now - published.at < _KEPT_UNANSWERED or offers.any_touched(published):
            continue
        if folder.meaning_of(path) == published.meaning:
            folder.delete(path)
            folder.delete(layout.feedback_note(name))


def _stays(workspace: Workspace, published: Published, today: Day, now: Instant) -> bool:
    if published.trigger == CRAM:  # No firing takes its place.
        return published.day >= today or abs(now - published.at) < _IN_USE
    return published.at == now or is_standing(published, today, workspace.calendar)


def _review_canvases(workspace: Workspace, folder: str) -> Iterator[tuple[str, Path]]:
    for file in sorted((workspace.vault / folder).glob("review_*_????????_??????*.canvas")):
        yield f"{folder}/{file.name}", file
