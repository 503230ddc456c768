"""The text at the top of a review canvas: what it is, how long it takes, and what had to wait."""

from pathlib import PurePosixPath

from canvas_daemon.config.schema import Triggers
from canvas_daemon.formats.markdown import escaped
from canvas_daemon.locales.words import Words
from canvas_daemon.study.triggers import ADAPTIVE, CRAM
from canvas_daemon.surfaces.surface import Load, Occasion, OfferSet
from canvas_daemon.surfaces.titles import cram_title, time_needed, trigger_title


def legend(offers: OfferSet, occasion: Occasion, triggers: Triggers, words: Words) -> str:
    if offers.trigger == CRAM:
        title = cram_title(escaped(PurePosixPath(occasion.crammed).stem), words)
    else:
        title = trigger_title(offers.trigger, triggers, words)
    notes = []
    if occasion.load != offers.load:
        notes.append(words.gettext("Today in all: {load}.", load=_load_text(occasion.load, words)))
    if occasion.waiting:
        notes.append(_put_off(occasion.waiting, occasion.day_is_full, words))
    if occasion.graph_unavailable and offers.trigger == ADAPTIVE:
        notes.append(words.gettext("The graph was unavailable, so these are the due cards only."))
    summary = f"**{words.date(occasion.day)}** · {_load_text(offers.load, words)}"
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
