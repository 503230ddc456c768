"""Importing, optimising and simulating, each beside its peer: python -m benchmarks.tuning"""

import os
import statistics
import subprocess
import sys
import time
from datetime import UTC
from pathlib import Path
from tempfile import TemporaryDirectory

import fsrs_rs_python
from anki.collection import Collection

from canvas_daemon.config.schema import (
    Config,
    FirstTrigger,
    Limits,
    SecondTrigger,
    ThirdTrigger,
    Triggers,
)
from canvas_daemon.tuning.memory_model import DEFAULT_WEIGHTS, MemoryModel
from canvas_daemon.tuning.optimiser import histories_of, log_loss, optimise, split
from canvas_daemon.tuning.readers.detection import read_log
from canvas_daemon.tuning.simulation import Deck, simulate
from canvas_daemon.tuning.simulator_config import SimulatorConfig
from tests.public_data import ROOT
from tests.tuning.anki_steps import SteppingLearner
from tests.tuning.logs import CALENDAR, FORGETFUL, anki_collection, studied_rows

REVIEWS_PER_CARD = 20
REPEATS = 3
UNLIMITED = 10**6

# Each runs in a fresh process, so that its time includes start-up and its memory is its own.
OUR_IMPORT = """
from datetime import UTC, time
from pathlib import Path
from canvas_daemon.study.days import Calendar
from canvas_daemon.tuning.extraction import extract_config
from canvas_daemon.tuning.readers.detection import read_log
log, _ = read_log(Path(sys.argv[1]), UTC)
extract_config(log, log.calendar(Calendar(UTC, time(4))))
"""
ANKIS_IMPORT = """
from anki.collection import Collection
Collection(sys.argv[1])._backend.get_optimal_retention_parameters("")
"""
# ru_maxrss would count the parent's memory at the moment of the fork.
REPORT_PEAK = 'print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])'


def timed(work, *arguments, repeats=1):
    """The median CPU seconds, and the last result."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        result = work(*arguments)
        seconds.append(time.process_time() - start)
    return statistics.median(seconds), result


def in_fresh_process(code, path):
    command = [sys.executable, "-c", f"import sys{code}{REPORT_PEAK}", path]
    runs = []
    for _ in range(REPEATS):
        before, start = sum(os.times()[2:4]), time.perf_counter()
        peak = int(subprocess.run(command, check=True, capture_output=True).stdout) / 1024
        runs.append((sum(os.times()[2:4]) - before, time.perf_counter() - start, peak))
    cpu, wall, peak = map(statistics.median, zip(*runs, strict=True))
    return f"{cpu:.2f} s CPU, {wall:.2f} s wall, {peak:.0f} MB"


def synthetic_collection(folder, rows):
    path = folder / f"{rows}.anki2"
    reviews = studied_rows(rows // REVIEWS_PER_CARD, REVIEWS_PER_CARD, FORGETFUL, seed=rows)
    collection = anki_collection(path, reviews[reviews[:, 0].argsort()])
    collection.export_collection_package(str(path.with_suffix(".colpkg")), False, False)
    return path


def importing(collections):
    print("\n.colpkg to config (target: a million rows in 3 s and 400 MB). Anki starts unpacked.")
    for rows, path in collections.items():
        ours = in_fresh_process(OUR_IMPORT, path.with_suffix(".colpkg"))
        print(f"  {rows:>9,} rows: ours {ours} | Anki {in_fresh_process(ANKIS_IMPORT, path)}")


def ankis_weights(collection):
    return collection._backend.compute_fsrs_params(
        search="",
        current_params=[],
        ignore_revlogs_before_ms=0,
        num_of_relearning_steps=1,
        health_check=False,
    ).params


def optimising(name, path, repeats):
    def ours():
        log, _ = read_log(path, UTC)
        return log, optimise(log, log.calendar(CALENDAR), DEFAULT_WEIGHTS)

    our_seconds, (log, result) = timed(ours, repeats=repeats)
    histories = histories_of(log, log.calendar(CALENDAR))
    later = split(histories)[1]
    collection = Collection(str(path))
    their_seconds, _ = timed(ankis_weights, collection, repeats=repeats)
    # For the loss, Anki must not have seen the held-out reviews either.
    collection.db.execute("DELETE FROM revlog WHERE id >= ?", int(histories.at[later].min()))
    their_loss = log_loss(histories, ankis_weights(collection), later)
    collection.close()
    print(
        f"  {name}: ours {our_seconds:.2f} s, Anki {their_seconds:.2f} s "
        f"({our_seconds / their_seconds:.2f}x) | held-out log loss: ours {result.fitted_loss:.5f}, "
        f"Anki {their_loss:.5f}, default weights {result.current_loss:.5f}"
    )


def simulating(name, steps, new_per_day, minutes=None):
    config = fsrs_rs_python.default_simulator_config()
    config.learning_step_count, config.relearning_step_count = steps
    config.deck_size, config.learn_span, config.learn_limit = 10_000, 365, new_per_day
    config.max_cost_perday = 60 * (minutes or UNLIMITED)
    learner = SteppingLearner(MemoryModel(), SimulatorConfig(), *steps)
    no_milestones = Triggers(
        trigger_1=FirstTrigger(False), trigger_2=SecondTrigger(False), trigger_3=ThirdTrigger(False)
    )
    rules = Config(
        triggers=no_milestones,
        limits=Limits(cards_per_day=UNLIMITED, new_per_day=new_per_day, minutes_per_day=minutes),
    )
    ours, theirs = [], []
    for seed in range(5):
        seconds, run = timed(simulate, Deck(1, unseen=10_000), learner, rules, 365, seed)
        ours.append((seconds, run.reviews.sum(), run.seconds.sum(), run.remembered[-1]))
        seconds, run = timed(fsrs_rs_python.simulate, DEFAULT_WEIGHTS, 0.9, config, seed)
        answered = sum(run.review_cnt_per_day) + sum(run.learn_cnt_per_day)
        theirs.append((seconds, answered, sum(run.cost_per_day), run.memorized_cnt_per_day[-1]))
    ours, theirs = ([*map(statistics.fmean, zip(*runs, strict=True))] for runs in (ours, theirs))
    reviews, cost, remembered = (a / b - 1 for a, b in zip(ours[1:], theirs[1:], strict=True))
    print(
        f"  {name}: ours {ours[0]:.3f} s, fsrs-rs {theirs[0]:.3f} s ({ours[0] / theirs[0]:.2f}x) | "
        f"reviews {reviews:+.1%}, minutes {cost:+.1%}, remembered {remembered:+.1%}"
    )


def real_collection(folder):
    """The public log in a collection that Anki can open, or None without the public data."""
    export = ROOT / "revlogs" / "josh_new.colpkg"
    if not export.exists():
        return None
    log, _ = read_log(export, UTC)
    columns = (log.at, log.card, log.rating, log.duration, log.state)
    rows = [(*row, 2500) for row in zip(*(column.tolist() for column in columns), strict=True)]
    anki_collection(folder / "real.anki2", rows, log.day_start.clock.hour).close()
    return folder / "real.anki2"


def main():
    os.environ["TZ"] = "UTC"  # Anki takes its study days from the machine's zone.
    time.tzset()
    print("10,000 cards for a year (targets: within 2x the time and 5% of the results)")
    simulating("40 new a day, no steps", (0, 0), 40)
    simulating("40 new a day, Anki's steps", (2, 1), 40)
    simulating("30 minutes a day, no steps", (0, 0), UNLIMITED, 30)
    simulating("30 minutes a day, Anki's steps", (2, 1), UNLIMITED, 30)
    with TemporaryDirectory() as name:
        folder = Path(name)
        sizes = (100_000, 500_000, 1_000_000)
        collections = {rows: synthetic_collection(folder, rows) for rows in sizes}
        importing(collections)
        print("\nCollection to weights (targets: within 1.5x the time, and no worse a loss)")
        if real := real_collection(folder):
            optimising("12,580 real rows", real, repeats=9)
        optimising("100,000 synthetic rows", collections[100_000], repeats=REPEATS)
        optimising("1,000,000 synthetic rows", collections[1_000_000], repeats=1)


if __name__ == "__main__":
    main()
