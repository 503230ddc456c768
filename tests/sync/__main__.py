"""`python -m tests.sync --steps 100000` plays many episodes, and `--seed 7` tells all of one."""

import argparse
import logging
import os
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from math import ceil

from tests.sync import rates
from tests.sync.episode import play


def outcome_of(seed):
    logging.disable(logging.WARNING)  # Such as each half-written canvas.
    world = play(seed)
    return world.counts, world.failures


def share(counts, part, whole):
    return f"{counts[part]:,} ({counts[part] / max(counts[whole], 1):.2%} of {whole})"


def figures(counts):
    rows = {name: f"{counts[name]:,}" for name in ("steps", "saves", "intended reviews", "notices")}
    for part, whole in (
        ("never arrived", "intended reviews"),
        ("inventions like a review", "intended reviews"),
        ("saves with a notice", "saves"),
        ("wrong notices", "notices"),
        ("mended", "wrong notices"),
    ):
        rows[part] = share(counts, part, whole)
    for kind in sorted(name[9:] for name in counts if name.startswith("notices: ")):
        made, wrong, mended = (
            counts[f"{n}: {kind}"] for n in ("notices", "wrong notices", "mended")
        )
        rows[f"  {kind}"] = f"{made:,} notices, {wrong:,} wrong, {mended:,} mended"
    for name in ("silent loss", "silent invention", "silent misordering", "broken episodes"):
        rows[name] = f"{counts[name]:,}"
    return "\n".join(f"{name:<26}{value}" for name, value in rows.items())


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.sync", description=__doc__)
    parser.add_argument("--steps", type=int, default=10_000)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--processes", type=int, default=os.cpu_count())
    parser.add_argument("--seed", type=int, help="replay this episode, with its whole trace")
    options = parser.parse_args()
    if options.seed is not None:
        world = play(options.seed)
        print(
            world.trace(lines=len(world.diary)), *world.failures, figures(world.counts), sep="\n\n"
        )
        return bool(world.failures)

    episodes = ceil(options.steps / rates.STEPS_PER_EPISODE)
    seeds = range(options.first_seed, options.first_seed + episodes)
    totals, has_failed, started = Counter(), False, time.monotonic()
    with ProcessPoolExecutor(options.processes) as pool:
        for counts, failures in pool.map(outcome_of, seeds):
            totals.update(counts)
            has_failed |= bool(failures)
            for failure in failures:
                print(failure, end="\n\n", flush=True)
    print(figures(totals))
    print(f"Seeds {seeds[0]} to {seeds[-1]} took {time.monotonic() - started:.0f} s.")
    return has_failed


if __name__ == "__main__":
    sys.exit(main())
