"""Writing today's page and its charts."""

from collections import Counter
from collections.abc import Sequence

from canvas_daemon.journal.statistics import Statistics
from canvas_daemon.operations import today_figures
from canvas_daemon.operations.learner import seconds_for
from canvas_daemon.operations.maps import map_of
from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.review.legend import Load
from canvas_daemon.review.today_charts import forecast_chart, heat_map
from canvas_daemon.review.today_page import (
    SIGNATURE,
    Listed,
    Listing,
    Paths,
    Sitting,
    Today,
    today_page,
)
from canvas_daemon.review.today_words import TODAY_WORDS
from canvas_daemon.study.cards import Card
from canvas_daemon.study.days import Day, Instant
from canvas_daemon.study.facts import Published
from canvas_daemon.study.triggers import Want
from canvas_daemon.vault import layout
from canvas_daemon.vault.reading import read_notes

PAGE = f"{layout.REVIEWS}/Today.md"
HEAT_MAP = f"{layout.REVIEWS}/Charts/Reviews each day.svg"
FORECAST = f"{layout.REVIEWS}/Charts/Next 30 days.svg"

_PAGE_BESIDE_THE_LEARNERS = f"{layout.REVIEWS}/Today (canvas-daemon).md"
_TOO_MANY_LAPSES = 8
_MOST_LISTED = 20
_MOST_MAPS = 6


def write_today(workspace: Workspace, now: Instant) -> None:
    """Under the lock. A ProblemError means that `Reviews/` cannot be written."""
    journal, config, day = workspace.journal, workspace.config, workspace.calendar.day(now)
    standings, record = today_figures.standings(workspace), today_figures.record(workspace, day)
    sittings, offered, left = _sittings(workspace, day)
    backlog = Counter(
        each.is_new
        for card, each in standings.items()
        if each.wanted_on and each.wanted_on <= day and card not in offered
    )
    studied = [(card, each) for card, each in standings.items() if not each.suspended]
    missed = sorted((-s.lapses, card) for card, s in studied if s.lapses >= _TOO_MANY_LAPSES)
    today = Today(
        day=day,
        has_cards=bool(standings),
        sittings=sittings,
        left=_load(workspace, left, day),
        backlog=backlog[False],
        new_backlog=backlog[True],
        streak=record.streak,
        recalled=record.recalled,
        asked=record.asked,
        missed=_listing(workspace, [card for _, card in missed]),
        backless=_listing(workspace, sorted(card for card, s in studied if not s.has_back)),
        suspended=_listing(workspace, sorted(c for c, s in standings.items() if s.suspended)),
        problems=[problem[:3] for problem in journal.problems.all()],
    )
    if standings:
        words = workspace.style.words, TODAY_WORDS[config.language]
        later = (each for card, each in standings.items() if not (each.is_new and card in offered))
        counts = today_figures.forecast(later, day, config.limits.new_per_day)
        workspace.folder.replace(HEAT_MAP, heat_map(record.reviews, day, *words))
        workspace.folder.replace(FORECAST, forecast_chart(counts, day + 1, *words))
    paths = Paths(HEAT_MAP, FORECAST, layout.START_HERE, _maps(offered))
    workspace.folder.replace(_page_path(workspace), today_page(today, paths, config))


def _sittings(workspace: Workspace, day: Day) -> tuple[list[Sitting], dict[str, Card], list[Card]]:
    """The review canvases from today on, the cards on today's, and which of those are left."""
    journal = workspace.journal
    sittings = []
    offered: dict[str, Card] = {}
    left: dict[str, Card] = {}
    for published in Statistics.of(journal).published_from(day):
        cards = journal.cards.many(offer.card for offer in published.offers)
        if not cards or not (path := _whereabouts(workspace, published)):
            continue
        answered = {review.card for review in journal.reviews.answering(published)}
        waiting = [c for c in cards if c.id not in answered and _still_wanted(c, published)]
        load = _load(workspace, waiting, published.day)
        sittings.append(
            Sitting(path, published.trigger, published.day, cards[0].canvas, len(cards), load)
        )
        if published.day == day:
            offered |= {card.id: card for card in cards}
            left |= {card.id: card for card in waiting}
    return sittings, offered, list(left.values())


def _whereabouts(workspace: Workspace, published: Published) -> str | None:
    """None if it was deleted, or archived because a later firing took over its cards."""
    if (workspace.vault / (path := layout.review_canvas(published.name))).exists():
        return path
    places = workspace.journal.places.of(published.offers[0].key)
    paths = (p.path for p in places if p.live and not layout.is_inside(p.path, layout.ARCHIVE))
    return min(paths, default=None)


def _still_wanted(card: Card, published: Published) -> bool:
    reviewed_elsewhere = card.memory and card.memory.last_reviewed > published.at
    return card.active and not card.suspended and not reviewed_elsewhere


def _load(workspace: Workspace, cards: Sequence[Card], day: Day) -> Load:
    return Load(len(cards), sum(seconds_for(workspace, [Want(c, 0, day) for c in cards], day)))


def _listing(workspace: Workspace, ids: Sequence[str]) -> Listing:
    cards = workspace.journal.cards
    first = [
        Listed(card, [c for c in cards.named(card.node_id) if c.part != card.part])
        for card in cards.many(ids[:_MOST_LISTED])
    ]
    return Listing(sorted(first, key=lambda listed: ids.index(listed.card.id)), len(ids))


def _maps(offered: dict[str, Card]) -> list[str]:
    busiest = Counter(card.canvas for card in offered.values() if card.active)
    return [map_of(canvas) for canvas, _ in busiest.most_common(_MOST_MAPS)]


def _page_path(workspace: Workspace) -> str:
    """People keep folders called Reviews, and a note of their own there is never overwritten."""
    notes = read_notes(workspace.vault, [PAGE])
    if notes.stamps[PAGE] is None:
        return PAGE
    text = notes.texts.get(PAGE)
    is_ours = text is not None and (SIGNATURE in text or not text.strip())
    return PAGE if is_ours else _PAGE_BESIDE_THE_LEARNERS
