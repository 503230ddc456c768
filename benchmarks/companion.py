"""What today's page and the memory maps add to a review, an idle scan and a firing.

    python -m benchmarks.companion [--canvases 1000]

Each canvas has ten cards, and each card ten reviews in the last 300 days. The baseline, timed in
the same run, is the work that the page and the maps follow.
"""

import argparse
import json
import os
import random
import tempfile
import time
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path
from statistics import median

from canvas_daemon.config.schema import Config
from canvas_daemon.offering import firing, publishing
from canvas_daemon.offering.choice import choose_quickly
from canvas_daemon.offering.timetable import owed_firing
from canvas_daemon.pages import maps, today
from canvas_daemon.passes import take_in
from canvas_daemon.study.days import DAY, MINUTE, to_instant
from canvas_daemon.study.facts import Review, Reviewed, Verdict
from canvas_daemon.study.ids import digest
from canvas_daemon.study.ratings import Rating
from canvas_daemon.vault import layout
from canvas_daemon.vault.writing import ReviewsFolder
from canvas_daemon.workspace.setup import Setup, calendar_of
from canvas_daemon.workspace.state_dir import StateDir
from canvas_daemon.workspace.workspace import Workspace

START = to_instant(datetime(2026, 3, 2, 10, tzinfo=UTC))
CARDS_PER_CANVAS, REVIEWS_PER_CARD, HISTORY_DAYS = 10, 10, 300
DAYS, REVIEWS_PER_DAY = 3, 20


def save(file, canvas, at):
    file.write_text(json.dumps(canvas))
    os.utime(file, ns=(at * 1_000_000,) * 2)


def study_for_a_while(workspace, canvases):
    begun, chance = START - HISTORY_DAYS * DAY, random.Random(0)
    for number in range(canvases):
        box = {"type": "text", "y": 0, "width": 300, "height": 120}
        nodes = [
            {"id": digest(number, n), "text": f"Question {number}.{n} :: Answer", "x": 400 * n}
            for n in range(CARDS_PER_CANVAS)
        ]
        edges = [{"id": n["id"], "fromNode": nodes[0]["id"], "toNode": n["id"]} for n in nodes[1:]]
        canvas = {"nodes": [box | node for node in nodes], "edges": edges}
        save(workspace.setup.vault / f"Study/{number}.canvas", canvas, begun)
    take_in(workspace.journal, workspace.setup, begun)
    reviews = sorted(
        (START - day * DAY, card)
        for card in workspace.journal.cards.ids()
        for day in chance.sample(range(1, HISTORY_DAYS), REVIEWS_PER_CARD)
    )
    with workspace.journal.transaction():
        for at, card in reviews:
            verdict = Verdict("colour", chance.choices(list(Rating), (10, 10, 70, 10))[0])
            workspace.journal.append(Reviewed(at, Review(digest(card, at), card, at, verdict, at)))


def timed(work, *arguments):
    """Milliseconds on the clock and of CPU, and the result."""
    wall, cpu = time.perf_counter(), time.process_time()
    result = work(*arguments)
    return (time.perf_counter() - wall) * 1000, (time.process_time() - cpu) * 1000, result


def measure(workspace, now, baseline):
    row = {
        "baseline": timed(baseline)[:2],
        "page": timed(today.write_today, workspace.journal, workspace.setup, now)[:2],
    }
    drawing = maps.Maps(workspace.setup.vault, workspace.setup.config.language)
    slices = [timed(drawing.write_some, workspace.journal, now)]
    while slices[-1][2]:
        slices.append(timed(drawing.write_some, workspace.journal, now))
    row["all maps"] = sum(each[0] for each in slices), sum(each[1] for each in slices)
    row["longest slice"] = max(slices)[:2]
    return row


def fire(workspace, now):
    take_in(workspace.journal, workspace.setup, now)
    journal, setup = workspace.journal, workspace.setup
    owed = owed_firing(journal.offers, setup.config.triggers, setup.calendar, now)
    firing.fire(journal, setup, owed, choose_quickly(journal, setup.config, owed), now)
    publishing.write_intended(journal.offers, ReviewsFolder(setup.vault))
    publishing.tidy(journal, setup, now)


def review(workspace, published, offer, now):
    path = layout.review_canvas(published.name)
    canvas = json.loads((workspace.setup.vault / path).read_bytes())
    next(node for node in canvas["nodes"] if node["id"] == f"a_{offer.key}")["color"] = "4"
    save(workspace.setup.vault / path, canvas, now)
    take_in(workspace.journal, workspace.setup, now, [path])
    publishing.write_feedback(
        workspace.journal, ReviewsFolder(workspace.setup.vault), workspace.setup.config
    )


def live(workspace, number, rows):
    now = START + number * DAY
    rows["firing" if number else "first run"].append(
        measure(workspace, now, lambda: fire(workspace, now))
    )
    published = workspace.journal.offers.published_for(workspace.setup.calendar.day(now))
    offers = [(each, offer) for each in published for offer in each.offers]
    for answered in offers[:REVIEWS_PER_DAY]:
        now += MINUTE
        rows["review"].append(
            measure(workspace, now, lambda a=answered, at=now: review(workspace, *a, at))
        )
    rows["idle scan"].append(
        measure(workspace, now, lambda: take_in(workspace.journal, workspace.setup, now))
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--canvases", type=int, default=1000)
    canvases, rows = parser.parse_args().canvases, defaultdict(list)
    with tempfile.TemporaryDirectory() as name:
        folder, config = Path(name).resolve(), Config(timezone="UTC")
        vault, state = folder / "vault", StateDir(folder / "state")
        (vault / "Study").mkdir(parents=True)
        setup = Setup(vault, state, vault / layout.CONFIG, config, calendar_of(config))
        with Workspace(setup) as workspace, workspace.writing(START) as journal:
            study_for_a_while(workspace, canvases)
            for number in range(1 + DAYS):
                live(workspace, number, rows)
            print(f"{journal.cards.counts()[0]:,} cards, {journal.reviews.count():,} reviews.")
    print("Median ms on the clock (of CPU).")
    print(f"{'':12}" + "".join(f"{column:>16}" for column in rows["firing"][0]))
    for event, runs in rows.items():
        medians = ([median(run[column][i] for run in runs) for i in (0, 1)] for column in runs[0])
        print(f"{event:12}" + "".join(f"{f'{wall:.0f} ({cpu:.0f})':>16}" for wall, cpu in medians))


if __name__ == "__main__":
    main()
