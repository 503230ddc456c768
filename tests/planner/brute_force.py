"""Every future of a tiny deck, one at a time, with none of the planner's arithmetic.

Reviews go through the fsrs package, and memory is added up along the forgetting curve itself.
"""

from datetime import UTC, datetime, timedelta
from functools import cache
from math import exp
from typing import NamedTuple

import fsrs
import numpy as np

from tests.planner.backlogs import LEARNER

SCHEDULER = fsrs.Scheduler(LEARNER.weights, learning_steps=(), relearning_steps=())
DAY_ZERO = datetime(2026, 1, 1, tzinfo=UTC)


class Card(NamedTuple):
    strength: float
    difficulty: float
    last: int


def fsrs_outcomes(card, day):
    last, now = (DAY_ZERO + timedelta(each) for each in (card.last, day))
    before = fsrs.Card(1, fsrs.State.Review, None, card.strength, card.difficulty, now, last)
    recall = SCHEDULER.get_card_retrievability(before, now)
    passes = LEARNER.simulator_config.review_rating_prob
    chances = [1 - recall, *(recall * share / sum(passes) for share in passes)]
    for rating, chance in zip(fsrs.Rating, chances, strict=True):
        after, _ = SCHEDULER.review_card(before, rating, now)
        yield chance, Card(after.stability, after.difficulty, day)


def curve_outcomes(card, day):
    quarter = min(3, int(4 * exp((card.last - day) / card.strength)))
    yield 1, card._replace(strength=card.strength * (1.2, 1.5, 2, 2.5)[quarter], last=day)


@cache
def days_recalled(learner, card, start, end):
    elapsed = np.linspace(start, end, 20_000) - card.last
    if learner == "curve":
        return np.trapezoid(np.exp(-elapsed / card.strength), elapsed)
    decay = -LEARNER.weights[20]
    return np.trapezoid((1 + (0.9 ** (1 / decay) - 1) * elapsed / card.strength) ** decay, elapsed)


def remembered_after_each_opening(environment):
    """For each card: what is remembered on average if it goes first, and the best ones follow."""
    learner, scenario = environment.model.name, environment.scenario
    outcomes = cache(lambda card, day: list(OUTCOMES[learner](card, day)))

    def worth(deck, chosen, days):
        today, later, total = days[0], days[1:], 0
        for chance, reviewed in outcomes(deck[chosen], today):
            after = [*deck[:chosen], reviewed, *deck[chosen + 1 :]]
            until = later[0] if later else scenario.days
            total += chance * sum(days_recalled(learner, card, today, until) for card in after)
            if later:
                total += chance * max(worth(after, card, later) for card in range(len(deck)))
        return total

    columns = (environment.strength, environment.difficulty, environment.last)
    deck = list(map(Card, *(column.tolist() for column in columns)))
    return [worth(deck, card, scenario.sessions) / scenario.days for card in range(len(deck))]


OUTCOMES = {"fsrs": fsrs_outcomes, "curve": curve_outcomes}
