"""How much of what the triggers want fits into a day."""

from collections.abc import Sequence
from typing import NamedTuple

from canvas_daemon.config.schema import Limits
from canvas_daemon.study.facts import Offer
from canvas_daemon.study.triggers import Want


class Allowance(NamedTuple):
    again: list[Want]
    """Offered earlier today and not answered. They have been counted already."""
    candidates: list[Want]
    """Most urgent first; cards that were found on an adopted canvas come last."""
    room: int


def allowance(wants: Sequence[Want], offered_today: Sequence[Offer], limits: Limits) -> Allowance:
    counted = {offer.card for offer in offered_today}
    new_today = {offer.card for offer in offered_today if offer.new}
    rest = [want for want in wants if want.card.id not in counted]
    new = [want for want in rest if want.card.is_new]
    return Allowance(
        again=[want for want in wants if want.card.id in counted],
        candidates=[want for want in rest if not want.card.is_new]
        + new[: max(0, limits.new_per_day - len(new_today))],
        room=max(0, limits.cards_per_day - len(counted)),
    )
