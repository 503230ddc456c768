"""The figures on today's page. What is slow to work out is kept in the journal's meta table."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

from canvas_daemon.journal.statistics import Statistics
from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.review.today_charts import first_day_shown
from canvas_daemon.study.cards import Card
from canvas_daemon.study.days import Day
from canvas_daemon.study.ids import digest
from canvas_daemon.study.triggers import milestones

_RETENTION_DAYS = 30
_FORECAST_DAYS = 30
_MOST_UNSAVED = 200  # Reading this many cards again costs about as much as saving them all.


class Standing(Struct, array_like=True, gc=False):
    """As much of an active card as the page counts."""

    wanted_on: Day | None
    is_new: bool
    lapses: int
    has_back: bool
    suspended: bool


class _Standings(Struct):
    rules: str
    seq: int
    by_card: dict[str, Standing]


class Record(NamedTuple):
    reviews: list[int]
    """On each day of the heat map."""
    streak: int
    recalled: int
    asked: int


def standings(workspace: Workspace) -> dict[str, Standing]:
    journal = workspace.journal
    rules = digest(journal.meta.get("scheduled_by", str), workspace.config.triggers)
    saved = journal.meta.get("standings", _Standings)
    if saved and saved.rules == rules:
        changed = journal.cards_changed(saved.seq) | {seen.card for seen in journal.cards.pending()}
        by_card, cards = saved.by_card, journal.cards.many(changed)
    else:
        saved, by_card, cards = None, {}, journal.cards.active()
    for card in cards:
        if card.active:
            by_card[card.id] = _standing(workspace, card)
        else:
            by_card.pop(card.id, None)
    if saved is None or len(cards) > _MOST_UNSAVED:
        journal.meta.set("standings", _Standings(rules, journal.last_seq(), by_card))
    return by_card


def _standing(workspace: Workspace, card: Card) -> Standing:
    triggers, calendar = workspace.config.triggers, workspace.calendar
    days = [each.day for each in milestones(card, triggers, calendar) if not each.met]
    days += [card.due(calendar)] if triggers.trigger_4.enabled else []
    return Standing(
        wanted_on=None if card.suspended else min(days, default=None),
        is_new=card.is_new,
        lapses=card.memory.lapses if card.memory else 0,
        has_back=bool(card.back),
        suspended=card.suspended,
    )


def forecast(cards: Iterable[Standing], today: Day, new_per_day: int) -> list[int]:
    """From tomorrow. The backlog is left out, except that new cards come in at their limit."""
    counts = Counter((card.wanted_on, card.is_new) for card in cards)
    waiting = sum(n for (day, new), n in counts.items() if new and day and day <= today)
    days = []
    for day in range(today + 1, today + 1 + _FORECAST_DAYS):
        waiting += counts[day, True]
        entering = min(waiting, new_per_day)
        waiting -= entering
        days.append(counts[day, False] + entering)
    return days


def record(workspace: Workspace, today: Day) -> Record:
    statistics, past = Statistics.of(workspace.journal), _until_yesterday(workspace, today)
    span = workspace.calendar.start(today), workspace.calendar.start(today + 1)
    reviews = statistics.reviews_between(*span)
    recalled, asked = statistics.recalled_and_asked(*span)
    return Record(
        [*past.reviews, reviews],
        past.streak + bool(reviews),
        past.recalled + recalled,
        past.asked + asked,
    )


def _until_yesterday(workspace: Workspace, today: Day) -> Record:
    meta, start = workspace.journal.meta, workspace.calendar.start
    statistics, lately = Statistics.of(workspace.journal), range(today - _RETENTION_DAYS + 1, today)
    key = digest(start(today), statistics.fingerprint(start(lately[0]), start(today)))
    if (saved := meta.get("record", tuple[str, Record])) and saved[0] == key:
        return saved[1]
    shown = range(first_day_shown(today), today)
    tallies = [statistics.recalled_and_asked(start(day), start(day + 1)) for day in lately]
    past = Record(
        [statistics.reviews_between(start(day), start(day + 1)) for day in shown],
        _streak(workspace, today - 1),
        *map(sum, zip(*tallies, strict=True)),
    )
    meta.set("record", (key, past))
    return past


def _streak(workspace: Workspace, day: Day) -> int:
    """A day on which the triggers fired and had nothing to offer neither counts nor breaks it."""
    offers, start = workspace.journal.offers, workspace.calendar.start
    statistics, streak = Statistics.of(workspace.journal), 0
    fired = {firing.day for firing in offers.firings_since(0)}
    while True:
        if statistics.any_review_between(start(day), start(day + 1)):
            streak += 1
        elif day not in fired or offers.published_for(day):
            return streak
        day -= 1
