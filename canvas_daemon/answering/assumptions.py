"""Keeping the assumptions that made a difference, and reversing one."""

import logging

from msgspec.structs import replace

from canvas_daemon.answering.answer import answer, would_count
from canvas_daemon.journal.journal import Journal
from canvas_daemon.study.answering import Judge
from canvas_daemon.study.days import Instant
from canvas_daemon.study.ids import unused_id
from canvas_daemon.study.responses import Assumption

log = logging.getLogger(__name__)


def note_assumption(journal: Journal, judge: Judge, assumption: Assumption, now: Instant) -> None:
    """After the responses of its save have been answered."""
    cards = {each.card for each in assumption.instead if would_count(journal, judge, each, now)}
    if cards:
        instead = tuple(each for each in assumption.instead if each.card in cards)
        id_ = unused_id(journal.assumptions.exists, assumption.file, assumption.at, *sorted(cards))
        journal.assumptions.put(replace(assumption, instead=instead, id=id_))
        log.info("Assumed %s for %d cards in %s.", assumption.kind, len(cards), assumption.file)


def reverse(journal: Journal, judge: Judge, assumption: Assumption, now: Instant) -> None:
    for response in assumption.instead:
        answer(journal, judge, response, now)
    journal.assumptions.put(replace(assumption, is_reversed=True))
