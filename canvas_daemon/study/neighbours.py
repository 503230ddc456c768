"""Trigger 4 with `algorithm: graphrag`: the weak cards around those that were missed lately."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from canvas_daemon.study.cards import Card
from canvas_daemon.study.days import Day
from canvas_daemon.study.ratings import Rating
from canvas_daemon.study.triggers import ADAPTIVE, Want

PREREQUISITE = "prerequisite"

LATELY_DAYS = 3
_PER_MISS = 3
_WEAK_BELOW = (
    0.95  # A prerequisite comes back however well it is known: the miss casts doubt on it.
)


def missed_lately(ratings: Iterable[tuple[str, Day, Rating]], day: Day) -> dict[str, Day]:
    """The day of each card's latest miss. Relearning it at once does not undo the miss."""
    return {
        c: on for c, on, rating in ratings if rating == Rating.AGAIN and on >= day - LATELY_DAYS
    }


def with_neighbours(
    wants: Sequence[Want],
    around: Iterable[tuple[Card, Card, str]],
    missed: Mapping[str, Day],
    recall: Callable[[Card], float],
    day: Day,
) -> list[Want]:
    """`around` holds a card, the missed card near it, and how. Due cards keep their place."""
    by_card = {want.card.id: want for want in wants}
    taken: Counter[str] = Counter()
    for card, miss, relation in sorted(around, key=lambda n: (n[2] != PREREQUISITE, recall(n[0]))):
        if want := by_card.get(card.id):
            if relation == PREREQUISITE and not want.missed:
                by_card[card.id] = want._replace(missed=miss, relation=relation)
            continue
        seen_since = card.memory and (
            card.memory.last_day > missed[miss.id] or card.memory.last_day >= day
        )
        is_weak = relation == PREREQUISITE or recall(card) < _WEAK_BELOW
        if is_weak and not seen_since and taken[miss.id] < _PER_MISS:
            taken[miss.id] += 1
            by_card[card.id] = Want(card, ADAPTIVE, day, miss, relation)
    return list(by_card.values())
