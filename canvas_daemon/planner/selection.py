"""From priorities to one day's cards. Real days and simulated ones both come through here."""

from collections.abc import Iterator
from itertools import count
from math import inf
from typing import NamedTuple

import numpy as np

from canvas_daemon.tuning.memory_model import Floats, Ints

LONGEST_WAIT_EVERY = 20
UNRATED_EVERY = 5


class Limit(NamedTuple):
    cards: int
    seconds: float | None


def ranked(priorities: Floats | Ints) -> Ints:
    """Indexes from the highest priority down. Ties keep their order."""
    return np.argsort(-priorities, kind="stable")


def with_reserved_places(preferred: Ints, overdue: Ints, unrated: Ints) -> Iterator[int]:
    """Every card once, in the preferred order but for the places kept so that none waits for ever.

    Places 1, 21, 41... go to the card that has waited longest, and places 2, 7, 12... to the
    unrated card that has. Unrated cards also fill whatever the preferred ones leave.
    """
    taken: set[int] = set()

    def waiting(order: Ints) -> Iterator[int]:
        return (card for card in map(int, order) if card not in taken)

    longest = waiting(ranked(overdue))
    new = waiting(unrated[ranked(overdue[unrated])])
    best = waiting(preferred)
    for place in count():
        if place % LONGEST_WAIT_EVERY == 0:
            queues = [longest]
        else:
            queues = [new, best] if place % UNRATED_EVERY == 1 else [best, new]
        card = next((card for queue in queues for card in queue), None)
        if card is None:
            return
        taken.add(card)
        yield card


def fill(order: Iterator[int], seconds: Floats, limit: Limit) -> list[int]:
    """The first cards of `order` whose time comes nearest to the limit. Any time buys one."""
    chosen: list[int] = []
    left = inf if limit.seconds is None else limit.seconds
    for card in order:
        if len(chosen) >= limit.cards or left <= (seconds[card] / 2 if chosen else 0):
            break
        chosen.append(card)
        left -= seconds[card]
    return chosen
