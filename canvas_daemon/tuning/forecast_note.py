"""A forecast in words, a table and two charts."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple
from urllib.parse import quote

from canvas_daemon.tuning.charts import Line, line_chart
from canvas_daemon.tuning.forecast import TIME_WORTH, Forecast
from canvas_daemon.tuning.refusals import Language
from canvas_daemon.tuning.wording import WORDING

_WEEK = 7


class Note(NamedTuple):
    markdown: str
    charts: dict[str, str]
    """The SVG files that the Markdown shows, by path relative to the note."""


def forecast_note(forecast: Forecast, language: Language, chart_stem: str) -> Note:
    """The charts' paths start with `chart_stem`, which may include a folder."""
    words = WORDING[language]
    days = len(forecast.outlooks[0].minutes)
    deck = words["example_deck" if forecast.is_example else "own_deck"]
    blocks = [
        "## " + words["forecast_heading"].format(days=days),
        deck.format(cards=forecast.cards) + words["space"] + words["retention"],
        markdown_table(words["columns"].split("|"), outlook_rows(forecast, language)),
        explain_recommendation(forecast, language),
    ]
    charts = {}
    for figure in ("minutes", "remembered"):
        path, title = f"{chart_stem}-{figure}.svg", words[f"{figure}_chart"]
        lines = [
            Line(
                _label(forecast, each.retention, words),
                _weekly(each.minutes) if figure == "minutes" else list(enumerate(each.remembered)),
                bold=each.retention == forecast.current,
            )
            for each in forecast.outlooks
        ]
        charts[path] = line_chart(title, words["days_axis"], lines)
        blocks.append(f"![{title}]({quote(path)})")
    return Note("\n\n".join(blocks) + "\n", charts)


def outlook_rows(forecast: Forecast, language: Language) -> list[tuple[str, ...]]:
    return [
        (
            _label(forecast, each.retention, WORDING[language]),
            f"{each.reviews_per_day:,.1f}",
            f"{each.minutes_per_day:,.1f}",
            f"{each.remembered_mean:,.0f}",
            f"{each.remembered_at_end:,.0f}",
        )
        for each in forecast.outlooks
    ]


def explain_recommendation(forecast: Forecast, language: Language) -> str:
    words = WORDING[language]
    own, best = forecast.outlook(forecast.current), forecast.outlook(forecast.recommended)
    sentences = [
        words[forecast.reason].format(
            best=_percent(best.retention),
            own=_percent(own.retention),
            time=_change(own.minutes_per_day, best.minutes_per_day),
            memory=_change(own.remembered_mean, best.remembered_mean),
        )
    ]
    if forecast.reason != "no_effect":
        sentences.append(words["rule"].format(worth=TIME_WORTH))
    if best is not own:
        sentences.append(words["how_to_change"].format(value=best.retention))
    if days := own.days_over_limit:
        sentences.append(words["over_limit"].format(own=_percent(own.retention), days=days))
    return words["space"].join(sentences)


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    alignment = ["---", *["--:"] * (len(header) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, alignment, *rows))


def _label(forecast: Forecast, retention: float, words: dict[str, str]) -> str:
    label = _percent(retention)
    return words["yours"].format(retention=label) if retention == forecast.current else label


def _percent(retention: float) -> str:
    return f"{retention * 100:g}%"


def _change(before: float, after: float) -> float:
    return abs(after / before - 1) if before else 0


def _weekly(daily: Sequence[float]) -> list[tuple[float, float]]:
    """The mean of the week around each day."""
    reach = _WEEK // 2
    return [(day, fmean(daily[max(day - reach, 0) : day + reach + 1])) for day in range(len(daily))]
