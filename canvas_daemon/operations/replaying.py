"""Working out memory states from the reviews again. For a whole vault that takes seconds."""

from collections.abc import Iterable
from typing import NamedTuple

from canvas_daemon.journal.journal import Journal
from canvas_daemon.study.cards import Memory
from canvas_daemon.study.facts import Entry
from canvas_daemon.study.memory import Scheduler


class Rehearsal(NamedTuple):
    """Every card's memory state under other rules, worked out without the lock."""

    rules: str
    last: Entry | None
    """The journal's last fact at the time."""
    memories: list[tuple[str, Memory | None]]


def rehearse(journal: Journal, scheduler: Scheduler, rules: str) -> Rehearsal:
    with journal.transaction():
        last = journal.entry(journal.last_seq())
        return Rehearsal(rules, last, _memories(journal, scheduler, journal.cards.ids()))


def replay(journal: Journal, scheduler: Scheduler, cards: Iterable[str]) -> None:
    journal.cards.set_memories(_memories(journal, scheduler, cards))


def replay_all(
    journal: Journal, scheduler: Scheduler, rules: str, rehearsal: Rehearsal | None
) -> None:
    """With a rehearsal that still holds, only the cards that have changed since are replayed."""
    # A restore can have put another history in the journal's place.
    last = rehearsal.last if rehearsal and rehearsal.rules == rules else None
    if rehearsal and last and journal.entry(last.seq) == last:
        journal.cards.set_memories(rehearsal.memories)
        replay(journal, scheduler, journal.cards_changed(after=last.seq))
    else:
        replay(journal, scheduler, journal.cards.ids())


def _memories(
    journal: Journal, scheduler: Scheduler, cards: Iterable[str]
) -> list[tuple[str, Memory | None]]:
    return [(card, scheduler.replay(card, journal.reviews.ratings_of(card))) for card in cards]
