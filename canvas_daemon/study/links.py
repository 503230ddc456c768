"""From the links that a source sees between anchors, to links between cards."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from canvas_daemon.study.facts import Link

_MOST_AT_AN_END = 20  # An edge between two long lists would else be thousands of links.


def between_cards(links: Iterable[Link], cards: Mapping[str, Sequence[str]]) -> Iterator[Link]:
    """`cards` gives the ids of the cards at each anchor."""
    for link in links:
        if link.relation != "edge":
            yield from (replace(link, card=card) for card in cards.get(link.card, ()))
            continue
        for card in cards.get(link.card, ())[:_MOST_AT_AN_END]:
            targets = cards.get(link.target, ())[:_MOST_AT_AN_END]
            yield from (replace(link, card=card, target=each) for each in targets if each != card)
