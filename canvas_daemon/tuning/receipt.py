"""The Markdown note that says what came of a dropped file."""

import re
from collections.abc import Iterable, Sequence

from canvas_daemon.study.days import Calendar
from canvas_daemon.tuning.forecast import Forecast
from canvas_daemon.tuning.forecast_note import Note, forecast_note, markdown_table
from canvas_daemon.tuning.optimisation import Optimisation, explain_optimisation
from canvas_daemon.tuning.readers.rows import Reading
from canvas_daemon.tuning.refusals import Language, Refusal
from canvas_daemon.tuning.simulator_config import SimulatorConfig
from canvas_daemon.tuning.wording import WORDING

# Markdown's marks, and Obsidian's for tags, maths, comments and highlights.
_MARKUP = re.compile(r"[\\`*\[\]<>#|$%=~^&{}!:@]|(?<![^\W_])_|_(?![^\W_])")


def import_receipt(
    reading: Reading,
    added: int,
    config: SimulatorConfig,
    calendar: Calendar,
    language: Language,
    *,
    chart_stem: str,
    earlier: SimulatorConfig | None = None,
    optimisation: Optimisation | None = None,
    forecast: Forecast | None = None,
) -> Note:
    """`added` counts the reviews not imported before; `calendar` is the one the config used.

    The slow parts may be left out, so that a first receipt need not wait for them.
    """
    words = WORDING[language]
    first, last = (calendar.local(at).date() for at in (reading.first, reading.last))
    novelty = "all_new" if added >= reading.reviews else "some_new" if added else "none_new"
    summary = (
        words["summary"].format(
            reviews=reading.reviews, cards=reading.cards, first=first, last=last
        ),
        words[novelty].format(added=added),
        words["untouched"],
    )
    blocks = [
        "# " + words["imported"].format(file=_as_text(reading.file)),
        words["space"].join(summary),
        "## " + words["habits_heading"],
        _bullets(_habits(config, earlier, words)),
        _config_table(config, words),
        words["blended"],
    ]
    verdict = explain_optimisation(optimisation, language) if optimisation else words["working"]
    blocks += ["## " + words["weights_heading"], verdict]
    outlook = forecast_note(forecast, language, chart_stem) if forecast else Note("", {})
    blocks += [
        outlook.markdown.rstrip(),
        "## " + words["file_heading"],
        _bullets(_contents(reading, calendar, words)),
    ]
    return Note("\n\n".join(filter(None, blocks)) + "\n", outlook.charts)


def refusal_receipt(refusal: Refusal, language: Language) -> str:
    words = WORDING[language]
    what, remedy = refusal.explain(language, _as_text)
    title = words["refused"].format(file=_as_text(refusal.file))
    return (
        f"# {title}\n\n{what}\n\n## {words['remedy']}\n\n{remedy}\n\n{words['nothing_changed']}\n"
    )


def _habits(
    config: SimulatorConfig, earlier: SimulatorConfig | None, words: dict[str, str]
) -> Iterable[str]:
    """A sentence per habit, with its old figures where they have changed."""
    habits = _habit_figures(config, words)
    old_habits = _habit_figures(earlier or config, words)
    for key, figures in habits.items():
        old = old_habits[key]
        change = "" if old == figures else words[f"{key}_before"].format(*old)
        yield words[key].format(*figures) + change


def _habit_figures(config: SimulatorConfig, words: dict[str, str]) -> dict[str, tuple[str, ...]]:
    missed, *pass_costs = config.state_rating_costs[1]
    shares = config.review_rating_prob
    passed = sum(share * cost for share, cost in zip(shares, pass_costs, strict=True))
    usual = words["ratings"].split("|")[1 + shares.index(max(shares))]
    return {
        "first_ratings": (f"{1 - config.first_rating_prob[0]:.0%}",),
        "passes": (usual, f"{max(shares):.0%}"),
        "retries": (f"{1 - config.relearning_step_transitions[0][0]:.0%}",),
        "pace": (f"{passed:.0f}", f"{missed:.0f}"),
    }


def _config_table(config: SimulatorConfig, words: dict[str, str]) -> str:
    costs = zip(words["cost_rows"].split("|"), config.state_rating_costs, strict=True)
    rows: list[Sequence[str]] = [
        [words["first_rating_row"], *(f"{share:.0%}" for share in config.first_rating_prob)],
        [words["review_rating_row"], "", *(f"{share:.0%}" for share in config.review_rating_prob)],
        *([name, *(f"{seconds:.1f}" for seconds in row)] for name, row in costs),
    ]
    return markdown_table(["", *words["ratings"].split("|")], rows)


def _contents(reading: Reading, calendar: Calendar, words: dict[str, str]) -> Iterable[str]:
    yield words["format"].format(format=words[reading.format])
    yield words["rows"].format(rows=reading.rows, skipped=reading.rows - reading.reviews)
    counts = (
        *reading.skipped.items(),
        ("mistimed", reading.mistimed),
        ("untimed", reading.untimed),
    )
    yield from (words[reason].format(count=count) for reason, count in counts if count)
    if reading.state_inferred:
        yield words["state_inferred"]
    if reading.zone_assumed:
        yield words["zone_assumed"]
    if start := reading.day_start:
        yield words["own_day_start"].format(clock=f"{start.clock:%H:%M}" + " UTC" * start.utc)
    else:
        yield words["no_day_start"].format(clock=f"{calendar.day_start:%H:%M}")


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _as_text(text: str) -> str:
    """Keeps a file's name or content from turning into a link, a tag or any other markup."""
    printable = "".join(each if each.isprintable() else " " for each in text).strip()
    return _MARKUP.sub(r"\\\g<0>", printable)
