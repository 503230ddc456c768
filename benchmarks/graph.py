"""How long the graph takes to rebuild, follow and search, at two sizes.

    python -m benchmarks.graph [--neo4j] [--cards 2500 10000]

Each card has ten reviews, an edge and a group. The baseline saves episodes one at a time with
Graphiti's own classes. `--neo4j` starts the tests' server, and needs a JDK and Maven.
"""

import argparse
import asyncio
import os
import random
import tempfile
import time
from datetime import UTC, datetime
from datetime import time as clock
from itertools import accumulate
from pathlib import Path
from string import ascii_lowercase

from canvas_daemon.config.schema import Fsrs, Graph
from canvas_daemon.graph import tasks
from canvas_daemon.graph.target import GraphTarget
from canvas_daemon.graph.tasks import opened
from canvas_daemon.journal.journal import Journal
from canvas_daemon.journal.memories import Scheduling
from canvas_daemon.study import facts
from canvas_daemon.study.days import DAY, Calendar
from canvas_daemon.study.ratings import Rating
from canvas_daemon.workers.worker import Call, Worker

# isort: split
# After canvas_daemon.graph, which turns telemetry off.
from graphiti_core.edges import EpisodicEdge
from graphiti_core.nodes import EpisodeType, EpisodicNode

CALENDAR = Calendar(UTC, clock(4))
START = 1_700_000_000_000
REVIEWS_PER_CARD = 10
BASELINE_ROWS = 100
QUERIES = 20


def review(journal, card, at, rating=Rating.GOOD):
    verdict = facts.Verdict("colour", rating)
    made = facts.Review(f"{card}-{at}", card, at, verdict, at, "Reviews/day.canvas", None, 4000)
    journal.append(facts.Reviewed(at, made))


def fill(journal, cards):
    """Invented words with Zipf frequencies. Returns a word that is on one card only, by card."""
    rng = random.Random(0)

    def word():
        return "".join(rng.choices(ascii_lowercase, k=rng.randint(5, 10)))

    words = [word() for _ in range(20_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def text(length):
        return " ".join(rng.choices(words, cum_weights=weights, k=length))

    own_words = {f"c{number}": word() for number in range(cards)}
    with journal.transaction():
        for number, (card, own) in enumerate(own_words.items()):
            face = facts.Face(text(8), f"{text(rng.randint(3, 60))} {own}")
            canvas = f"Study/{number // 100}.canvas"
            journal.append(facts.CardSeen(START, card, canvas, card, face, "", START))
            journal.append(facts.Linked(START, facts.Link(card, "edge", f"c{number // 2}")))
            journal.append(facts.Linked(START, facts.Link(card, "group", f"g{number // 20}")))
        for turn in range(REVIEWS_PER_CARD):
            for card in own_words:
                review(journal, card, START + turn * turn * DAY, rng.choice(list(Rating)))
    return own_words


def timed(label, work, *arguments):
    wall, cpu = time.perf_counter(), processor_seconds()
    result = work(*arguments)
    wall, cpu = time.perf_counter() - wall, processor_seconds() - cpu
    print(f"  {label:<44}{wall:7.2f} s  ({cpu:.2f} s of CPU, without a server's)", flush=True)
    return result


def processor_seconds():
    return sum(os.times()[:4])


def in_a_new_process(task, *arguments):
    with Worker("graph") as worker:
        return worker.submit(Call(f"{tasks.__name__}:{task}", arguments)).result()


async def save_one_at_a_time(target):
    now = datetime.now(UTC)
    common = {"group_id": target.group_id, "created_at": now}
    async with opened(target) as engine:
        start = time.perf_counter()
        for _ in range(BASELINE_ROWS):
            episode = EpisodicNode(
                name="review",
                source=EpisodeType.json,
                source_description="baseline",
                content="{}",
                valid_at=now,
                **common,
            )
            await episode.save(engine.driver)
            ends = {"source_node_uuid": episode.uuid, "target_node_uuid": target.uuid("card", "c0")}
            await EpisodicEdge(**ends, **common).save(engine.driver)
        return (time.perf_counter() - start) / BASELINE_ROWS


def measure(settings, cards, folder):
    target = GraphTarget(settings, folder / "graph", f"benchmark{cards}")
    path = folder / "journal.sqlite"
    with Journal(path, Scheduling(Fsrs(), CALENDAR)) as journal:
        own_words = fill(journal, cards)
        print(f"{settings.backend}: {cards:,} cards, {journal.reviews.count():,} reviews")
        timed("rebuild, in a new process", in_a_new_process, "sync", target, path, CALENDAR)
        review(journal, "c0", START + 100 * DAY)
        timed("one review, in a new process", in_a_new_process, "sync", target, path, CALENDAR)
        review(journal, "c0", START + 101 * DAY)
        timed("one review", tasks.sync, target, path, CALENDAR)
        timed("every memory state", tasks.sync, target, path, CALENDAR, True)
        timed("search, in a new process", in_a_new_process, "search", target, own_words["c7"], 10)
        sample = random.Random(1).sample(sorted(own_words), QUERIES)
        timed(f"neighbours of {QUERIES} cards", tasks.neighbours, target, sample)
        entries = timed("read every fact", tasks.read_entries, target)
        assert entries == list(journal.facts.entries())
    found = sum(tasks.search(target, own_words[card], 1) == [card] for card in sample)
    print(f"  a card's own word put it first in {found} of {QUERIES} searches")
    each = asyncio.run(save_one_at_a_time(target))
    print(f"  baseline: {each * 1000:.1f} ms an episode, so {each * len(entries):.0f} s for all")
    if settings.backend == "embedded":
        print(f"  on disk: {sum(f.stat().st_size for f in target.folder.iterdir()) / 1e6:.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--neo4j", action="store_true")
    parser.add_argument("--cards", type=int, nargs="+", default=[2500, 10_000])
    options = parser.parse_args()
    settings = Graph()
    if options.neo4j:
        from tests.neo4j_server import shared_server

        server = shared_server()
        server.start()
        settings = server.settings
        os.environ[settings.password_env] = server.password
    for cards in options.cards:
        with tempfile.TemporaryDirectory() as folder:
            measure(settings, cards, Path(folder))


if __name__ == "__main__":
    main()
