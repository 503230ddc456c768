"""Bringing each card's own record in line with the appearances where it is now seen."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from canvas_daemon.intake.comparison import Batch
from canvas_daemon.journal.journal import Journal
from canvas_daemon.study import identity
from canvas_daemon.study.appearances import Appearance
from canvas_daemon.study.cards import Card
from canvas_daemon.study.days import Instant
from canvas_daemon.study.facts import CardDormant, CardMarked, CardSeen, Link, Linked, Unlinked
from canvas_daemon.study.responses import Rated

_MOST_AT_AN_END = 20  # An edge between two long lists would else be thousands of links.


def card_seen(
    appearance: Appearance, first_learned: Instant, adopted: bool, now: Instant
) -> CardSeen:
    assert appearance.face
    return CardSeen(
        at=now,
        card=appearance.card,
        file=appearance.file,
        anchor=appearance.anchor,
        part=appearance.part,
        face=appearance.face,
        content=appearance.content,
        first_learned=first_learned,
        adopted=adopted,
        mark=appearance.marks.mark,
        score=appearance.marks.score,
    )


def settle_cards(journal: Journal, batch: Batch) -> bool:
    """True if any went dormant."""
    now, any_retired = batch.now, False
    for card in journal.cards.many(batch.unsettled | _rejoin_copies(journal, batch)):
        shown = identity.shown_copy(journal.appearances.of(card.id), card.file, card.anchor)
        shown = shown or (_take_over_twin(journal, card, batch) if card.active else None)
        if shown is None:
            _retire(journal, card.id, now)
            any_retired |= card.active
            continue
        seen = card_seen(shown, card.first_learned, card.adopted, now)
        if not card.active or (card.file, card.anchor, card.part) != (shown.file, *shown.key):
            journal.append(seen)
            continue
        if (card.mark, card.score) != (seen.mark, seen.score):
            journal.append(CardMarked(now, card.id, seen.mark, seen.score))
        if (card.face, card.content) != (seen.face, seen.content):
            journal.cards.reword(seen)
    return any_retired


def record_rewording(journal: Journal) -> None:
    """Turn the present wording of cards that were being edited into facts."""
    with journal.transaction():
        for seen in journal.cards.pending():
            journal.append(seen)
        journal.texts.sweep()


def _rejoin_copies(journal: Journal, batch: Batch) -> set[str]:
    """Undo the split of a copy whose text was unrelated only on its way to being the same again.

    Returns the cards that have gained an appearance.
    """
    joined = set()
    for appearance in (each for each in batch.reworded if identity.is_random_id(each.anchor)):
        for other in journal.appearances.with_anchor([appearance.anchor]):
            same_anchor = (
                other.live and other.key == appearance.key and other.card != appearance.card
            )
            if (
                same_anchor
                and appearance.face
                and other.face
                and identity.are_related(appearance.face, other.face)
            ):
                cards = [
                    card
                    for card in journal.cards.many([appearance.card, other.card])
                    if card.active
                ]
                if len(cards) == 2 and _absorb(journal, cards[1], cards[0], batch):
                    joined.add(cards[0].id)
    return joined


def _take_over_twin(journal: Journal, card: Card, batch: Batch) -> Appearance | None:
    """When the paste is saved before the cut, the pasted copy has already become a card."""
    for appearance in journal.appearances.with_content([card.content]):
        twin = journal.cards.get(appearance.card) if appearance.live else None
        if (
            twin
            and twin.first_learned >= card.first_learned
            and _absorb(journal, twin, card, batch)
        ):
            return replace(appearance, card=card.id)
    return None


def _absorb(journal: Journal, newer: Card, card: Card, batch: Batch) -> bool:
    """Give a card the appearances of a newer one, unless that has a history of its own by now."""
    is_rated = any(
        r.card == newer.id and isinstance(r.gesture, Rated) for r in batch.news.responses
    )
    if is_rated or newer.memory or journal.offers.was_offered(newer.id):
        return False
    for appearance in journal.appearances.of(newer.id):
        journal.appearances.put(replace(appearance, card=card.id))
    _retire(journal, newer.id, batch.now)
    return True


def _retire(journal: Journal, card_id: str, now: Instant) -> None:
    if (card := journal.cards.get(card_id)) and card.active:
        for seen in journal.cards.pending_of(card_id):
            journal.append(seen)
        for link in journal.cards.links_from([card_id]):
            journal.append(Unlinked(now, link))
        journal.append(CardDormant(now, card_id))


def settle_links(journal: Journal, path: str, links: Sequence[Link], now: Instant) -> None:
    """A card's links are those in the file that it is shown from, not on copies of it."""
    by_anchor = defaultdict(list)
    for appearance in journal.appearances.of_cards_in(path):
        by_anchor[appearance.anchor].append(appearance.card)
    shown_here = journal.cards.ids_in(path)
    drawn = {link for link in _between_cards(links, by_anchor) if link.card in shown_here}
    known = set(journal.cards.links_from(shown_here))
    for link in sorted(known - drawn, key=repr):
        journal.append(Unlinked(now, link))
    for link in sorted(drawn - known, key=repr):
        journal.append(Linked(now, link))


def _between_cards(links: Iterable[Link], cards: Mapping[str, Sequence[str]]) -> Iterator[Link]:
    """`cards` gives the ids of the cards at each anchor."""
    for link in links:
        if link.relation != "edge":
            yield from (replace(link, card=card) for card in cards.get(link.card, ()))
            continue
        for card in cards.get(link.card, ())[:_MOST_AT_AN_END]:
            targets = cards.get(link.target, ())[:_MOST_AT_AN_END]
            yield from (replace(link, card=card, target=each) for each in targets if each != card)
