"""The planner against its baselines and its targets: python -m benchmarks.planner [CHART.svg]"""

import statistics
import sys
import time
from pathlib import Path

import numpy as np

from canvas_daemon.cli.planner_report import chart, print_evaluation
from canvas_daemon.planner.day import plan_day
from canvas_daemon.planner.environment import BACKLOG
from canvas_daemon.planner.evaluation import evaluate_backlog, evaluate_small_deck, trained_policies
from canvas_daemon.planner.stored_policy import read_policy
from canvas_daemon.planner.training import train
from canvas_daemon.planner.values import Candidate, Learner
from canvas_daemon.tuning.memory_model import DEFAULT_WEIGHTS
from canvas_daemon.tuning.simulator_config import SimulatorConfig

LEARNER = Learner(DEFAULT_WEIGHTS, SimulatorConfig(), desired_retention=0.9, maximum_interval=36500)
SEEDS = 20
ROOMY = BACKLOG._replace(cards=500).with_minutes(10)


def timed(work):
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def planning_milliseconds(policy, trained):
    rng = np.random.default_rng(0)
    candidates = [
        Candidate(rng.lognormal(3), rng.uniform(1, 10), int(days) + 1, int(days))
        for days in rng.integers(0, 200, 10_000)
    ]
    settings = {"max_cards": 100, "seconds": 600, "policy": policy, "trained": trained, "seed": 0}
    assert plan_day(candidates, LEARNER, **settings).policy == policy
    runs = [timed(lambda: plan_day(candidates, LEARNER, **settings))[0] for _ in range(15)]
    return 1000 * statistics.median(runs)


def show(title, rows):
    """Returns the row of Q-learning under the FSRS learner."""
    print(f"\n=== {title}")
    print_evaluation(rows)
    return next(row for row in rows if (row.learner, row.policy) == ("fsrs", "q_learning"))


def main():
    training_seconds, stored = timed(lambda: train(LEARNER))
    planning = {
        name: planning_milliseconds(name, stored) for name in ("due", "greedy", "q_learning")
    }
    trained = trained_policies(LEARNER)
    backlog = evaluate_backlog(LEARNER, trained, seeds=SEEDS)
    lead = show("2,000 cards, 2 minutes a day", backlog).percent_more_than
    show("500 cards, 10 minutes a day", evaluate_backlog(LEARNER, trained, ROOMY))
    small = show("5 cards, 4 reviews", evaluate_small_deck(LEARNER, trained))
    if sys.argv[1:]:
        Path(sys.argv[1]).write_text(chart(backlog), encoding="utf-8")

    print("\n=== Targets, each judged by the low end of its interval")
    closed = small.percent_of_gap_to_optimal
    times = ", ".join(f"{name} {ms:.1f} ms" for name, ms in planning.items())
    for target, met, figure in [
        ("1% more than random", lead["random"].low >= 1, lead["random"]),
        ("no less than due-date order", lead["due"].low >= 0, lead["due"]),
        ("more than untrained weights", lead["untrained"].low > 0, lead["untrained"]),
        ("more than greedy", lead["greedy"].low > 0, lead["greedy"]),
        ("90% of the way to optimal", closed.low >= 90, closed),
        ("training in 30 s", training_seconds < 30, f"{training_seconds:.1f} s of CPU"),
        ("a day from 10,000 cards in 100 ms", max(planning.values()) < 100, times),
    ]:
        print(f"{'met' if met else 'MISSED':7}{target}: {figure}")
    gate = read_policy(stored).percent_more_than_greedy
    print(f"On the seeds that decide `auto`, Q-learning {gate.verdict} greedy: {gate}")


if __name__ == "__main__":
    main()
