"""The text at the top of a review canvas: what it is, how long it takes, and what had to wait."""

from typing import NamedTuple

from canvas_daemon.config.schema import Triggers
from canvas_daemon.locales import Words
from canvas_daemon.study.days import Day


class Load(NamedTuple):
    cards: int
    seconds: float


def trigger_title(trigger: int, triggers: Triggers, words: Words) -> str:
    delays = {
        1: words.ngettext("{count:,g} hour", "{count:,g} hours", triggers.trigger_1.hours),
        2: words.days(triggers.trigger_2.days),
        3: words.days(triggers.trigger_3.days),
    }
    if trigger in delays:
        return words.gettext("Review after {delay}", delay=delays[trigger])
    return words.gettext("Due for review")


def cram_title(canvas: str, words: Words) -> str:
    return words.gettext("Cram: {canvas}", canvas=canvas)


def time_needed(load: Load, words: Words) -> str:
    return words.gettext("about {minutes} min", minutes=max(1, round(load.seconds / 60)))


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
    notes = []
    if whole_day != here:
        notes.append(words.gettext("Today in all: {load}.", load=_load_text(whole_day, words)))
    if waiting:
        notes.append(_put_off(waiting, day_is_full, words))
    if graph_unavailable:
        notes.append(words.gettext("The graph was unavailable, so these are the due cards only."))
    summary = f"**{words.date(day)}** · {_load_text(here, words)}"
    how_to = words.gettext(
        "Type in the yellow node, or give it one of these colours. Cyan suspends a card."
    )
    return "\n\n".join(filter(None, [f"# {title}", summary, " ".join(notes), how_to]))


def _load_text(load: Load, words: Words) -> str:
    return f"{words.cards(load.cards)} · {time_needed(load, words)}"


def _put_off(cards: int, day_is_full: bool, words: Words) -> str:
    if day_is_full:
        return words.ngettext(
            "{count:,} more card is put off to keep within your daily limit.",
            "{count:,} more cards are put off to keep within your daily limit.",
            cards,
        )
    return words.ngettext(
        "{count:,} more card is put off: a new canvas comes in at `limits.new_per_day`.",
        "{count:,} more cards are put off: a new canvas comes in at `limits.new_per_day`.",
        cards,
    )
