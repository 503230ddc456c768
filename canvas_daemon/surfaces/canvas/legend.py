"""The text at the top of a review canvas: what it is, how long it takes, and what had to wait."""

from typing import NamedTuple

from canvas_daemon.config.schema import Triggers
from canvas_daemon.study.days import Day
from canvas_daemon.surfaces.words import Words, counted


class Load(NamedTuple):
    cards: int
    seconds: float


def trigger_title(trigger: int, triggers: Triggers, words: Words) -> str:
    delays = {
        1: counted(words.hours, triggers.trigger_1.hours),
        2: counted(words.days, triggers.trigger_2.days),
        3: counted(words.days, triggers.trigger_3.days),
    }
    if trigger in delays:
        return words.milestone_title.format(delays[trigger])
    return words.adaptive_title


def load_text(load: Load, words: Words) -> str:
    minutes = words.about_minutes.format(max(1, round(load.seconds / 60)))
    return f"{counted(words.cards, load.cards)} · {minutes}"


def legend(
    title: str,
    day: Day,
    words: Words,
    *,
    here: Load,
    whole_day: Load,
    waiting: int = 0,
    day_is_full: bool = False,
    graph_unavailable: bool = False,
) -> str:
    notes = [
        words.whole_day.format(load_text(whole_day, words)) if whole_day != here else "",
        counted(words.waiting if day_is_full else words.new_waiting, waiting) if waiting else "",
        words.graph_unavailable if graph_unavailable else "",
    ]
    summary = f"**{words.date(day)}** · {load_text(here, words)}"
    return "\n\n".join(
        filter(None, [f"# {title}", summary, " ".join(filter(None, notes)), words.how_to])
    )
