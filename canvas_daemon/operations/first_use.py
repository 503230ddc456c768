"""`init`: a commented config, and a preview of what a first pass would find."""

import json

from msgspec import Struct

from canvas_daemon.errors import ProblemError
from canvas_daemon.formats.canvas.reading import UnreadableCanvasError, parse_canvas
from canvas_daemon.operations.bundled import bundled
from canvas_daemon.operations.intake.scanning import is_study_canvas
from canvas_daemon.operations.setup import Setup
from canvas_daemon.sources.canvas.sightings import cards_on, notes_shown
from canvas_daemon.study.ratings import ratings_by_colour
from canvas_daemon.vault import layout, scanning
from canvas_daemon.vault.reading import read_file, read_notes


class Preview(Struct):
    canvas: str
    studied: bool
    cards: int = 0
    """What it gives, or would give if it were studied."""
    first_ratings: int = 0
    problem: str | None = None


def write_config(setup: Setup) -> bool:
    """False if there is a config already."""
    text = bundled("config.yaml").read_text("utf-8")
    if setup.config_file != setup.vault / layout.CONFIG:
        # Inside the vault it needs no path, which would be wrong on any other machine.
        text = text.replace(
            "\nvault:\n", f"\nvault: {json.dumps(str(setup.vault), ensure_ascii=False)}\n"
        )
    try:
        setup.config_file.parent.mkdir(parents=True, exist_ok=True)
        with setup.config_file.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        if setup.config_file.is_file():
            return False
        raise ProblemError(
            f"{setup.config_file} cannot be written ({error.strerror}).",
            "Correct the folder's permissions, or name another file with --config.",
        ) from error
    return True


def preview(setup: Setup) -> list[Preview]:
    """Each canvas taken alone, so copies of one another are each counted."""
    found = scanning.walk(setup.vault).canvases
    paths = sorted(path for path in found if not layout.is_inside(path, layout.REVIEWS))
    return [_preview(setup, path, found[path].disk) for path in paths]


def _preview(setup: Setup, path: str, disk: str) -> Preview:
    study = setup.config.study
    try:
        canvas = parse_canvas(read_file(setup.vault, disk).data)
    except (OSError, UnreadableCanvasError) as error:
        cause = f"cannot be read ({error.strerror})" if isinstance(error, OSError) else str(error)
        return Preview(path, is_study_canvas(path, None, study), problem=cause)
    colours = ratings_by_colour(setup.config.rating.colours)
    notes = read_notes(setup.vault, notes_shown(canvas)).texts
    marks = [each.marks for each in cards_on(canvas, notes, colours, study) if each.qualifies]
    rated = sum(m.mark in colours or m.score is not None or bool(m.text) for m in marks)
    first_ratings = rated if study.existing_colours == "rate" else 0
    return Preview(path, is_study_canvas(path, canvas, study), len(marks), first_ratings)
