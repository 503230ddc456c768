"""A review of one whole canvas, now, weakest card first and outside the limits."""

import os
from pathlib import Path

from canvas_daemon.errors import ProblemError
from canvas_daemon.formats.markdown import escaped
from canvas_daemon.operations.offering.composing import intend, load_of
from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.study.arranging import in_rounds
from canvas_daemon.study.cards import Card
from canvas_daemon.study.days import Instant
from canvas_daemon.study.triggers import CRAM, Want
from canvas_daemon.surfaces.canvas.legend import cram_title, legend
from canvas_daemon.vault.scanning import key_of


def cram(workspace: Workspace, path: str, now: Instant) -> None:
    """Record the intent to publish it. The pass writes it."""
    journal, words = workspace.journal, workspace.style.words
    today, scheduler = workspace.calendar.day(now), workspace.scheduler
    here = (place.card for place in journal.places.in_file(path) if place.live and not place.offer)
    cards = [card for card in journal.cards.many(here) if not card.suspended]
    if not cards:
        raise ProblemError(
            f"{path} has no cards to cram.",
            "Make it a study canvas (move it into Study/, or tag it #study) and give it cards.",
        )

    def strength(card: Card) -> tuple[float, float]:
        # Everything reviewed today is at full recall, so stability breaks the tie.
        return (
            (scheduler.recall(card.memory, today), card.memory.stability) if card.memory else (0, 0)
        )

    wants = [Want(card, CRAM, today) for card in in_rounds(sorted(cards, key=strength))]
    load = load_of(workspace, wants, today)
    title = cram_title(escaped(path.rpartition("/")[2].rpartition(".")[0]), words)
    text = legend(title, today, words, here=load, whole_day=load)
    with journal.transaction():
        intend(workspace, wants, text, CRAM, today, now)


def find_canvas(workspace: Workspace, name: str) -> str:
    """By its path (in the vault or on the disk) or its name, with or without the ending."""
    on_disk = Path(name).resolve() if os.path.isfile(name) else None  # noqa: PTH113 - never raises.
    wanted = key_of(str(on_disk) if on_disk and on_disk.is_relative_to(workspace.vault) else name)
    wanted = wanted.removeprefix(f"{key_of(str(workspace.vault))}/").removeprefix("./")
    wanted = wanted.removesuffix(".canvas") + ".canvas"
    paths = workspace.journal.files.stamps()
    found = (
        [wanted]
        if wanted in paths
        else [p for p in paths if p.lower().endswith(f"/{wanted}".lower())]
    )
    if len(found) == 1:
        return found[0]
    if found:
        raise ProblemError(
            f"{name!r} names {len(found)} canvases.", f"Choose one: {', '.join(found)}."
        )
    raise ProblemError(
        f"No canvas is called {name!r}.", "Give its path, such as Study/Biology.canvas."
    )
