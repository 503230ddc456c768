"""Keeping a memory map of each study canvas, a little at a time, so that no rating waits long."""

import time
import unicodedata
from collections import defaultdict
from functools import partial
from typing import NamedTuple

from msgspec import Struct

from canvas_daemon.errors import ProblemError
from canvas_daemon.formats.canvas.model import Canvas
from canvas_daemon.formats.canvas.reading import UnreadableCanvasError, meaning, parse_canvas
from canvas_daemon.formats.canvas.writing import dump_canvas
from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.pages.memory_map import Band, band_of, is_unedited, memory_map
from canvas_daemon.study.days import Day, Instant
from canvas_daemon.study.ids import digest
from canvas_daemon.vault import layout, scanning
from canvas_daemon.vault.reading import read_file

MAPS = "maps"
"""The journal's meta key for the progress, and the subject of the problem."""

_SLICE_SECONDS = 0.05
# One map cannot be split between slices. The largest public canvas that we know has 560 nodes.
_MOST_NODES = 2000


class _Drawn(NamedTuple):
    source: str
    """The digest of the study canvas."""
    colouring: str = ""
    """A digest of its cards' bands. Empty if the map could not be drawn."""


class _Progress(Struct):
    """Only saves work: without it, every map is compared with what it should be."""

    rules: str = ""
    seq: int = 0
    drawn: dict[str, _Drawn] = {}
    owed: list[tuple[str, str | None]] = []
    """Paths in their turn, each with its digest, or None if it is no study canvas any more."""
    unwritten: list[str] = []


def map_of(canvas: str) -> str:
    return f"{layout.MAPS}/{canvas}"


class Maps:
    def __init__(self) -> None:
        # Stored only when nothing is owed: it is too long to write out after every slice.
        self._unfinished: _Progress | None = None

    def write_some(self, workspace: Workspace, now: Instant) -> bool:
        """Do a slice of what is owed, under the lock. True while more remains.

        A map that cannot be written is reported as a problem, and the others carry on.
        """
        deadline = time.monotonic() + _SLICE_SECONDS
        journal, today = workspace.journal, workspace.calendar.day(now)
        before = self._unfinished or journal.meta.get(MAPS, _Progress) or _Progress()
        rules = digest(today, workspace.config.language, journal.meta.get("scheduled_by", str))
        carrying_on = before.owed and (before.rules, before.seq) == (rules, journal.last_seq())
        progress = before if carrying_on else _planned(workspace, before, rules)
        while progress.owed:
            _settle(workspace, progress, *progress.owed.pop(0), today, now)
            if time.monotonic() > deadline:
                break
        self._unfinished = progress if progress.owed else None
        if not progress.owed and (carrying_on or progress != before):
            journal.meta.set(MAPS, progress)
            if not progress.unwritten:
                journal.problems.clear(MAPS)
        return bool(progress.owed)


def _planned(workspace: Workspace, before: _Progress, rules: str) -> _Progress:
    """What the learner has just changed goes ahead of what the new day has faded."""
    journal, drawn = workspace.journal, dict(before.drawn)
    sources = journal.statistics.canvases_with_cards(outside=layout.REVIEWS)
    changed = journal.statistics.canvases_changed(before.seq) if before.rules else set()
    changed |= {path for path, was in drawn.items() if sources.get(path) != was.source}
    later = [path for path in sources if rules != before.rules or path not in drawn]
    # Listing the folder costs more than a review should, so it waits for a quiet pass.
    if rules != before.rules or not (changed or before.owed):
        there = scanning.walk(workspace.vault / layout.MAPS).canvases.keys()
        missing = sources.keys() - there
        drawn = {path: was for path, was in drawn.items() if path not in missing}
        failed = (path for path, was in drawn.items() if not was.colouring)
        later += [*sorted(sources.keys() ^ there), *failed, *before.unwritten]
    turns = dict.fromkeys([*sorted(changed), *dict(before.owed), *later])
    owed = [(path, sources.get(path)) for path in turns]
    return _Progress(rules, journal.last_seq(), drawn, owed, before.unwritten)


def _settle(
    workspace: Workspace,
    progress: _Progress,
    path: str,
    source: str | None,
    today: Day,
    now: Instant,
) -> None:
    was = progress.drawn.pop(path, None)
    progress.unwritten = [each for each in progress.unwritten if each != path]
    try:
        if source is None:
            _remove(workspace, path)
            return
        progress.drawn[path] = _Drawn(source)
        bands = _bands(workspace, path, today)
        wanted = _Drawn(source, digest(sorted(bands.items()), workspace.config.language))
        if wanted == was or _draw(workspace, path, bands):
            progress.drawn[path] = wanted
    except ProblemError as problem:
        progress.unwritten.append(path)
        if not workspace.journal.problems.has(MAPS):
            workspace.journal.problems.report(MAPS, problem, now)


def _bands(workspace: Workspace, path: str, today: Day) -> dict[str, list[Band]]:
    """By where cards are seen, not where they are at home, so that a copy is coloured too."""
    journal, recall = workspace.journal, partial(workspace.scheduler.recall, day=today)
    places = [place for place in journal.places.in_file(path) if place.live and not place.offer]
    cards = {card.id: card for card in journal.cards.many(place.card for place in places)}
    bands = defaultdict(list)
    for place in places:
        if card := cards.get(place.card):
            bands[place.anchor].append(band_of(card, recall))
    return bands


def _draw(workspace: Workspace, path: str, bands: dict[str, list[Band]]) -> bool:
    """False if the study canvas cannot be read just now, which the scan reports."""
    source, found = _read(workspace, path), _read(workspace, map_of(path))
    if source is None:
        return False
    if len(source.nodes) > _MOST_NODES:
        _remove(workspace, path)
    elif found is None or is_unedited(path, found):
        wanted = memory_map(path, source, bands, workspace.config.language)
        data = dump_canvas(wanted)
        if found is None:
            workspace.folder.create(map_of(path), data)  # Never over one that cannot be read.
        elif meaning(found) != meaning(wanted):
            workspace.folder.replace(map_of(path), data)
    return True


def _remove(workspace: Workspace, path: str) -> None:
    found = _read(workspace, map_of(path))
    if found and is_unedited(path, found):
        workspace.folder.delete(map_of(path))


def _read(workspace: Workspace, path: str) -> Canvas | None:
    for spelling in dict.fromkeys((path, unicodedata.normalize("NFD", path))):
        try:
            return parse_canvas(read_file(workspace.vault, f"{workspace.vault}/{spelling}").data)
        except (OSError, UnreadableCanvasError):
            continue
    return None
