"""Finding the canvases that have changed, and reading them. Events are hints; this decides."""

import hashlib
from collections.abc import Collection
from contextlib import nullcontext
from typing import NamedTuple

from wcmatch import glob

from canvas_daemon.config.schema import Study
from canvas_daemon.errors import ProblemError
from canvas_daemon.formats.canvas.model import Canvas
from canvas_daemon.formats.canvas.reading import UnreadableCanvasError, parse_canvas
from canvas_daemon.operations.intake.canvases import Reading, take_in
from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.sources.canvas.sightings import cards_on, is_tagged, notes_shown
from canvas_daemon.study.days import Instant
from canvas_daemon.vault import layout, scanning
from canvas_daemon.vault.reading import Notes, note_stamp, read_file, read_notes
from canvas_daemon.vault.scanning import UNSETTLED, Found, Listing

_GLOB_FLAGS = glob.GLOBSTAR | glob.BRACE | glob.IGNORECASE | glob.FORCEUNIX
_READ_LATELY = 3
_MOST_WITHOUT_BULK = 15_000  # Memory that a daemon has once used is seldom given back.
_FOLDER = "folder:"
_BACK_TO_NORMAL = "Open and save it in Obsidian, or restore an earlier version. Its cards are kept."


class _Survey(NamedTuple):
    changed: dict[str, Found]
    gone: list[str]
    with_new_notes: set[str]


def scan(workspace: Workspace, now: Instant, hints: Collection[str] | None = None) -> None:
    """Take in the whole vault, or only the files that `hints` names, as the disk spells them."""
    journal = workspace.journal
    with journal.transaction():
        _follow_study_settings(workspace)
        lately = journal.meta.get("read_lately", list[str]) or []
        survey = _everything(workspace, now) if hints is None else _only(workspace, hints)
        if _take_in(workspace, survey, lately, now):
            # A card has gone. It may have been pasted, uncoloured, into a canvas saved earlier.
            again = [path for path in lately if journal.files.is_present(path)]
            journal.files.read_again(again)
            _take_in(workspace, _only(workspace, again), lately, now)


def _take_in(workspace: Workspace, survey: _Survey, lately: list[str], now: Instant) -> bool:
    journal = workspace.journal
    readings = [
        reading
        for path, found in survey.changed.items()
        if (reading := _read(workspace, path, found, path in survey.with_new_notes, now))
    ]
    for path in survey.gone:
        journal.problems.clear(path)
    if studied := [reading.path for reading in readings if reading.studied]:
        journal.meta.set("read_lately", list(dict.fromkeys(studied + lately))[:_READ_LATELY])
    cards = sum(len(reading.sightings) for reading in readings)
    with journal.in_bulk() if cards > _MOST_WITHOUT_BULK else nullcontext():
        return take_in(workspace, readings, survey.gone, now)


def is_study_canvas(path: str, canvas: Canvas | None, study: Study) -> bool:
    if layout.is_inside(path, layout.REVIEWS) or _matches(path, study.exclude):
        return False
    return _matches(path, study.include) or (canvas is not None and is_tagged(canvas, "study"))


def _matches(path: str, patterns: Collection[str]) -> bool:
    """A pattern that names a folder takes everything in it."""
    cleaned = [
        scanning.key_of(p).replace("\\", "/").removeprefix("./").strip("/") for p in patterns
    ]
    if any(layout.is_inside(path, p.removesuffix("/**")) or path == p for p in cleaned):
        return True  # Even where the name holds brackets, which a pattern would misread.
    return glob.globmatch(path, [*cleaned, *(f"{p}/**" for p in cleaned)], flags=_GLOB_FLAGS)


def _follow_study_settings(workspace: Workspace) -> None:
    journal, config = workspace.journal, workspace.config
    rules = repr((config.study, config.rating.colours))
    if journal.meta.get("read_by", str) != rules:
        journal.files.read_again(journal.files.stamps())
        journal.meta.set("read_by", rules)


def _everything(workspace: Workspace, now: Instant) -> _Survey:
    journal, root = workspace.journal, workspace.vault
    listing = scanning.walk(root, skip=layout.MAPS)
    stamps = journal.files.stamps()
    with_new_notes = {
        canvas
        for canvas, note, stamp in journal.files.note_stamps()
        if note_stamp(root, note) != stamp
    }
    changed = {
        path: found
        for path, found in listing.canvases.items()
        if stamps.get(path) != found.stamp or path in with_new_notes
    }
    for problem in journal.problems.all():
        if (
            problem.subject.startswith(_FOLDER)
            and problem.subject[len(_FOLDER) :] not in listing.unreadable
        ):
            journal.problems.clear(problem.subject)
    for path, error in listing.unreadable.items():
        if any(_is_within(known, path) for known in stamps) or is_study_canvas(
            f"{path}/any.canvas", None, workspace.config.study
        ):
            journal.problems.report(_FOLDER + path, error, now)
    return _Survey(changed, _gone(stamps, listing), with_new_notes)


def _only(workspace: Workspace, hints: Collection[str]) -> _Survey:
    files = workspace.journal.files
    with_new_notes = files.using_notes(map(scanning.key_of, hints))
    hinted = [hint for hint in hints if scanning.is_canvas(hint)]
    listing = scanning.look_at(workspace.vault, {*hinted, *with_new_notes})
    known = [path for path in map(scanning.key_of, hinted) if files.is_present(path)]
    return _Survey(listing.canvases, _gone(known, listing), with_new_notes)


def _gone(known: Collection[str], listing: Listing) -> list[str]:
    return [
        path
        for path in known
        if path not in listing.canvases
        and not any(_is_within(path, unreadable) for unreadable in listing.unreadable)
    ]


def _is_within(path: str, file_or_folder: str) -> bool:
    return not file_or_folder or path == file_or_folder or path.startswith(file_or_folder + "/")


def _read(
    workspace: Workspace, path: str, found: Found, has_new_notes: bool, now: Instant
) -> Reading | None:
    journal, study = workspace.journal, workspace.config.study
    record = journal.files.record(path)
    stamp, data = UNSETTLED, b""
    try:
        data, saved_at, stamp = read_file(workspace.vault, found.disk)
        digest = hashlib.blake2b(data, digest_size=16).hexdigest()
        if digest == record.digest and not has_new_notes:
            journal.files.put(path, stamp, record)
            journal.problems.clear(path)
            return None
        canvas = parse_canvas(data)
    except FileNotFoundError:
        return None  # Its removal will be a hint of its own.
    except (OSError, UnreadableCanvasError) as error:
        journal.files.put(path, stamp, record)
        # A broken canvas that has nothing to do with studying is none of our business.
        if is_study_canvas(path, None, study) or b"#study" in data or journal.places.in_file(path):
            journal.problems.report(path, _problem(path, error), now)
        return None
    journal.problems.clear(path)
    studied = is_study_canvas(path, canvas, study)
    notes = read_notes(workspace.vault, notes_shown(canvas)) if studied else Notes({}, {})
    journal.files.put_notes(path, notes.stamps)
    sightings = cards_on(canvas, notes.texts, workspace.judge.colours, study) if studied else []
    return Reading(path, stamp, digest, saved_at, canvas, studied, sightings)


def _problem(path: str, error: Exception) -> ProblemError:
    if isinstance(error, OSError):
        return scanning.cannot_read(path, error)
    too_big = "than" in str(error)
    return ProblemError(
        f"{path} {error}.", "Split it. Its cards are kept." if too_big else _BACK_TO_NORMAL
    )
