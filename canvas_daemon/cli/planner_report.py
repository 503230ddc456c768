"""An evaluation as people read it: a table and verdicts for each learner model, and a chart."""

from collections.abc import Sequence
from itertools import groupby

from canvas_daemon.cli.output import print_table, say
from canvas_daemon.planner.evaluation import Row
from canvas_daemon.tuning.charts import Bar, bar_chart

_LEARNERS = {
    "fsrs": "A simulated learner who remembers as FSRS predicts",
    "curve": "A simulated learner on a plain forgetting curve, whom FSRS misjudges",
}
_BAR_CELLS = 6


def print_evaluation(rows: Sequence[Row]) -> None:
    for learner, own in groupby(rows, key=lambda row: row.learner):
        say(f"\n{_LEARNERS[learner]}\n")
        _print_rows(list(own))


def chart(rows: Sequence[Row]) -> str:
    bars = []
    for row in rows:
        if row.learner == "fsrs":
            lead, bold = row.percent_more_than["random"], row.policy == "q_learning"
            text = f"{lead.mean:+.2f}%"
            bars.append(Bar(row.policy, lead.mean, text, (lead.low, lead.high), bold))
    return bar_chart("Cards remembered against random order (FSRS learner)", bars)


def _print_rows(rows: Sequence[Row]) -> None:
    solved = rows[0].percent_of_gap_to_optimal is not None
    last = "Of the way\nto optimal>" if solved else "Minutes for\nrandom to match>"
    columns = ["Policy", "Cards\nremembered>", "Against random\n(95% interval)>", "", last]
    widest = max(abs(row.percent_more_than["random"].mean) for row in rows) or 1
    cells = []
    for row in rows:
        lead = row.percent_more_than["random"]
        remembered = f"{row.remembered:.3f}" if solved else f"{row.remembered:,.1f}"
        percent = f"{lead.mean:+.2f}% ± {lead.margin:.2f}"
        cells.append([row.policy, remembered, percent, _bar(lead.mean / widest), _last_cell(row)])
    print_table(columns, cells)
    say()
    leads = next(row for row in rows if row.policy == "q_learning").percent_more_than
    for rival, lead in leads.items():
        say(f"q_learning {lead.verdict} {rival}: {lead}")


def _bar(share: float) -> str:
    bar = "#" * round(abs(share) * _BAR_CELLS)
    below, above = (bar, "") if share < 0 else ("", bar)
    return f"{below:>{_BAR_CELLS}}|{above}"


def _last_cell(row: Row) -> str:
    if closed := row.percent_of_gap_to_optimal:
        return f"{closed.mean:.1f}% ± {closed.margin:.1f}"
    return "out of range" if row.random_needs_minutes is None else f"{row.random_needs_minutes:.1f}"
