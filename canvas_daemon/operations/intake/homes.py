"""Bringing each card's own record in line with the places where it is now seen."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from canvas_daemon.formats.canvas.model import Canvas
from canvas_daemon.journal.journal import Journal
from canvas_daemon.sources.canvas.links import links_on
from canvas_daemon.study import identity
from canvas_daemon.study.appearances import Appearance
from canvas_daemon.study.cards import Card
from canvas_daemon.study.days import Instant
from canvas_daemon.study.facts import CardDormant, CardMarked, CardSeen, Linked, Unlinked


def card_seen(place: Appearance, first_learned: Instant, adopted: bool, now: Instant) -> CardSeen:
    assert place.face
    return CardSeen(
        at=now,
        card=place.card,
        file=place.file,
        anchor=place.anchor,
        part=place.part,
        face=place.face,
        content=place.content,
        first_learned=first_learned,
        adopted=adopted,
        mark=place.marks.mark,
        score=place.marks.score,
    )


def settle_cards(journal: Journal, cards: Iterable[str], now: Instant) -> bool:
    """True if any went dormant."""
    any_retired = False
    for card in journal.cards.many(cards):
        home = identity.home(journal.places.of(card.id), card.file, card.anchor)
        home = home or (_take_over_twin(journal, card, now) if card.active else None)
        if home is None:
            _retire(journal, card.id, now)
            any_retired |= card.active
            continue
        seen = card_seen(home, card.first_learned, card.adopted, now)
        if not card.active or (card.file, card.anchor, card.part) != (home.file, *home.key):
            journal.append(seen)
            continue
        if (card.mark, card.score) != (seen.mark, seen.score):
            journal.append(CardMarked(now, card.id, seen.mark, seen.score))
        if (card.face, card.content) != (seen.face, seen.content):
            journal.cards.put(seen, pending=True)
    return any_retired


def record_rewording(journal: Journal) -> None:
    """Turn the present wording of cards that were being edited into facts."""
    with journal.transaction():
        for seen in journal.cards.pending():
            journal.append(seen)


def rejoin_copies(journal: Journal, reworded: Iterable[Appearance], now: Instant) -> set[str]:
    """Undo the split of a copy whose text was unrelated only on its way to being the same again.

    Returns the cards that have gained a place.
    """
    joined = set()
    for place in (each for each in reworded if identity.is_random_id(each.anchor)):
        for other in journal.places.with_node_id([place.anchor]):
            same_node = other.live and other.key == place.key and other.card != place.card
            if (
                same_node
                and place.face
                and other.face
                and identity.are_related(place.face, other.face)
            ):
                cards = [
                    card for card in journal.cards.many([place.card, other.card]) if card.active
                ]
                if len(cards) == 2 and _absorb(journal, cards[1], cards[0], now):
                    joined.add(cards[0].id)
    return joined


def _take_over_twin(journal: Journal, card: Card, now: Instant) -> Appearance | None:
    """When the paste is saved before the cut, the pasted node has already become a card."""
    for place in journal.places.with_content([card.content]):
        twin = journal.cards.get(place.card) if place.live else None
        if twin and twin.first_learned >= card.first_learned and _absorb(journal, twin, card, now):
            return replace(place, card=card.id)
    return None


def _absorb(journal: Journal, newer: Card, card: Card, now: Instant) -> bool:
    """Give a card the places of a newer one, unless that has a history of its own by now."""
    if newer.memory or journal.offers.was_offered(newer.id):
        return False
    for place in journal.places.of(newer.id):
        journal.places.put(replace(place, card=card.id))
    _retire(journal, newer.id, now)
    return True


def _retire(journal: Journal, card_id: str, now: Instant) -> None:
    if (card := journal.cards.get(card_id)) and card.active:
        for seen in journal.cards.pending():
            if seen.card == card_id:
                journal.append(seen)
        for link in journal.cards.links_from([card_id]):
            journal.append(Unlinked(now, link))
        journal.append(CardDormant(now, card_id))


def settle_links(journal: Journal, path: str, canvas: Canvas, now: Instant) -> None:
    """A card's links are those on the canvas that it is shown from, not on copies of it."""
    by_node = defaultdict(list)
    for place in journal.places.in_file(path):
        if place.live and not place.offer:
            by_node[place.anchor].append(place.card)
    at_home = journal.cards.ids_on(path)
    drawn = {link for link in links_on(canvas, by_node) if link.card in at_home}
    known = set(journal.cards.links_from(at_home))
    for link in sorted(known - drawn, key=repr):
        journal.append(Unlinked(now, link))
    for link in sorted(drawn - known, key=repr):
        journal.append(Linked(now, link))
