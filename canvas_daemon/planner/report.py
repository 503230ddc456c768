"""An evaluation as people read it: tables, verdicts and a chart."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich import box
from rich.table import Column, Table

from canvas_daemon.planner.evaluation import Row
from canvas_daemon.tuning.charts import Bar, bar_chart

_LEARNERS = {
    "fsrs": "A learner who remembers as FSRS predicts",
    "curve": "A learner on a plain forgetting curve, whom FSRS misjudges",
}
_BAR_CELLS = 6


def sections(rows: Sequence[Row]) -> Iterator[Table | str]:
    """For each learner model, a table and then how Q-learning fared against each rival."""
    for learner, group in groupby(rows, key=lambda row: row.learner):
        own = list(group)
        yield _table(_LEARNERS[learner], own)
        ours = next(row for row in own if row.policy == "q_learning")
        for rival, difference in ours.percent_more_than.items():
            yield f"  q_learning {difference.verdict} {rival}: {difference}"
        yield ""


def chart(rows: Sequence[Row], learner: str) -> str:
    bars = []
    for row in rows:
        if row.learner == learner:
            lead = row.percent_more_than["random"]
            bold = row.policy == "q_learning"
            bars.append(
                Bar(row.policy, lead.mean, f"{lead.mean:+.2f}%", (lead.low, lead.high), bold)
            )
    return bar_chart(f"Cards remembered against random order ({learner} learner)", bars)


def _table(title: str, rows: Sequence[Row]) -> Table:
    solved = rows[0].percent_of_gap_to_optimal is not None
    table = Table(
        Column("policy", no_wrap=True),
        Column("cards\nremembered", justify="right"),
        Column("against random\n(95% interval)", justify="right"),
        Column(""),
        Column(
            "of the way\nto optimal" if solved else "minutes for\nrandom to match", justify="right"
        ),
        title=title,
        title_justify="left",
        box=box.SIMPLE_HEAD,
        padding=(0, 0, 0, 1),
    )
    widest = max(abs(row.percent_more_than["random"].mean) for row in rows) or 1
    for row in rows:
        lead = row.percent_more_than["random"]
        remembered = f"{row.remembered:.3f}" if solved else f"{row.remembered:,.1f}"
        table.add_row(row.policy, remembered, str(lead), _bar(lead.mean / widest), _last(row))
    return table


def _bar(share: float) -> str:
    cells = "#" * round(abs(share) * _BAR_CELLS)
    below, above = (cells, "") if share < 0 else ("", cells)
    return f"{below:>{_BAR_CELLS}}|{above}"


def _last(row: Row) -> str:
    if closed := row.percent_of_gap_to_optimal:
        return f"{closed.mean:.0f}% ± {closed.high - closed.mean:.0f}"
    return "out of range" if row.random_needs_minutes is None else f"{row.random_needs_minutes:.1f}"
