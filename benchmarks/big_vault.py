"""A seeded vault and history of a given size, for `benchmarks.scale`."""

import json
import os
import random
from pathlib import Path

from canvas_daemon.journal.journal import Journal
from canvas_daemon.study.days import DAY, HOUR, Instant
from canvas_daemon.study.facts import Offer, Published, Review, Reviewed, Verdict
from canvas_daemon.study.ids import digest
from canvas_daemon.study.ratings import Rating
from canvas_daemon.workspace.workspace import Workspace

CARDS_PER_CANVAS = 10
NOTES_PER_CANVAS = 20
REVIEWS_PER_CARD = 10
HISTORY_DAYS = 400

WORDS = [digest(n, size=3) for n in range(5000)]


def canvas_path(number: int) -> str:
    return f"Study/{number // 50}/{number}.canvas"


def note_path(number: int) -> str:
    return f"Notes/{number // 200}/{number}.md"


def canvas(number: int, colours: dict[int, str] | None = None) -> dict:
    """Nine text cards in a chain, and one that shows a note. All start green."""
    chance = random.Random(number)
    nodes = []
    for index in range(CARDS_PER_CANVAS):
        front, back = (" ".join(chance.choices(WORDS, k=length)) for length in (6, 12))
        content = {"type": "text", "text": f"{front}\n?\n{back}"}
        if index == 0:
            content = {"type": "file", "file": note_path(number * NOTES_PER_CANVAS)}
        box = {"x": 0, "y": index * 200, "width": 400, "height": 160}
        colour = (colours or {}).get(index, "4")
        nodes.append({"id": digest(number, index), **content, **box, "color": colour})
    edges = [
        {"id": f"e{index}", "fromNode": nodes[index]["id"], "toNode": nodes[index + 1]["id"]}
        for index in range(0, CARDS_PER_CANVAS, 2)
    ]
    return {"nodes": nodes, "edges": edges}


def write_vault(vault: Path, canvases: int, now: Instant) -> None:
    chance = random.Random(0)
    learned = ((now - HISTORY_DAYS * DAY) * 1_000_000,) * 2
    files = {canvas_path(n): json.dumps(canvas(n)) for n in range(canvases)}
    for number in range(canvases * NOTES_PER_CANVAS):
        files[note_path(number)] = " ".join(chance.choices(WORDS, k=80))
    for path, text in files.items():
        (vault / path).parent.mkdir(parents=True, exist_ok=True)
        (vault / path).write_text(text)
        os.utime(vault / path, ns=learned)


def add_history(workspace: Workspace, now: Instant) -> None:
    """Bring each card to ten reviews, each with its offer, written straight into the journal."""
    chance = random.Random(0)
    by_day = {day: [] for day in range(2, HISTORY_DAYS)}
    # Without its scheduling, so that the cards are replayed once, at the end.
    journal = Journal(workspace.setup.state.journal)
    with workspace.writing(now), journal, journal.transaction():
        for card in journal.cards.ids():
            for day in chance.sample(range(2, HISTORY_DAYS), REVIEWS_PER_CARD - 1):
                by_day[day].append(Offer(digest(card, day, size=6), card))
        for ago, offers in sorted(by_day.items(), reverse=True):
            at = now - ago * DAY
            day = workspace.setup.calendar.day(at)
            journal.append(Published(at, f"history_{ago}", 4, day, "", tuple(offers)))
            for key, card in ((offer.key, offer.card) for offer in offers):
                verdict = Verdict("colour", Rating(chance.choices((1, 2, 3, 4), (1, 1, 7, 1))[0]))
                when = at + chance.randrange(HOUR)
                journal.append(Reviewed(when, Review(key, card, when, verdict, when, offer=key)))
            journal.offers.feedback_written(f"history_{ago}")
    with workspace.writing(now) as journal, journal.transaction():
        journal.memories.replay(journal.cards.ids())
