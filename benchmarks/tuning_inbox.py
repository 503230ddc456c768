"""How long a rating takes to be recorded while the daemon imports a million reviews."""

import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from canvas_daemon.journal.journal import Journal
from tests.desk import BIOLOGY, GREEN, Desk, node
from tests.live import daemon, eventually, use_real_time
from tests.tuning.logs import FORGETFUL, anki_collection, studied_rows

_PROBES = 500
_CARDS_PER_CANVAS = 100
_PAUSE_SECONDS = 0.5


class Rater:
    """Colours one more card each time, and waits for the journal to have the review."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self._rated = desk, 0
        self._save()

    def seconds_until(self, is_done: Callable[[list[float]], bool]) -> list[float]:
        waits: list[float] = []
        with Journal(self._desk.state / "journal.sqlite", read_only=True) as journal:
            while not is_done(waits) and self._rated < _PROBES:
                count, started = journal.reviews.count(), time.perf_counter()
                self._rated += 1
                self._save()
                while journal.reviews.count() == count:
                    time.sleep(0.002)
                waits.append(time.perf_counter() - started)
                time.sleep(_PAUSE_SECONDS)
        return waits

    def _save(self) -> None:
        nodes = [
            node(f"probe {n}", f"Probe {n} :: back", GREEN if n < self._rated else None)
            for n in range(_PROBES)
        ]
        self._desk.write(BIOLOGY, {"nodes": nodes, "edges": []}, at=datetime.now(UTC))


def main(cards: int) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        export = folder / "million.colpkg"
        collection = anki_collection(folder / "c.anki2", studied_rows(50_000, 20, FORGETFUL, 0))
        collection.export_collection_package(str(export), include_media=False, legacy=False)
        desk = Desk(folder)
        use_real_time(desk)
        for canvas in range(cards // _CARDS_PER_CANVAS):
            nodes = [node(f"{canvas} {n}", colour=GREEN) for n in range(_CARDS_PER_CANVAS)]
            desk.write(f"Study/{canvas}.canvas", {"nodes": nodes}, at=datetime.now(UTC))
        rater = Rater(desk)
        desk.json("once")
        receipt = desk.vault / "Reviews/Receipts/Receipt for million.colpkg.md"
        with daemon(desk):
            eventually(lambda: not desk.status().graph_lag)
            idle = rater.seconds_until(lambda waits: len(waits) == 30)
            shutil.copyfile(export, desk.vault / "Reviews/Inbox" / export.name)
            started = time.perf_counter()
            busy = rater.seconds_until(lambda _: receipt.exists())
            first = time.perf_counter() - started
            busy += rater.seconds_until(lambda _: "<!--" in receipt.read_text())
            whole = time.perf_counter() - started
        assert "were adopted" in (said := receipt.read_text()), said
    print(f"{cards + _PROBES:,} cards. First receipt: {first:.1f} s. Whole receipt: {whole:.1f} s.")
    for name, waits in (("no import", idle), ("during the import", busy)):
        median, longest = statistics.median(waits) * 1000, max(waits) * 1000
        print(f"{name}: {len(waits)} ratings, median {median:.0f} ms, longest {longest:.0f} ms")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000)
