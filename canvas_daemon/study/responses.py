"""What a learner did about a card, in terms that hold for every source and surface."""

from typing import Literal, NamedTuple, TypeAlias

from canvas_daemon.study.days import Instant
from canvas_daemon.study.facts import Basis, Value, Verdict


class Rated(Value, frozen=True):
    """A verdict that the learner may think again about."""

    verdict: Verdict
    replaces: bool = False
    """A mark on the front gave way to one on the answer, or the reverse: one answer, not two."""
    after_clearing: bool = False
    """The mark before it had been taken off, so even the same rating is news."""


class Submitted(Value, frozen=True):
    """A finished review. It always counts, and it closes the card's open offer."""

    verdict: Verdict
    review_id: str | None = None


class Withdrawn(Value, frozen=True):
    """A verdict was taken off."""

    basis: Basis
    within: Literal["correction time", "study day", "any time"]
    """How old a review it can take back."""


class Undone(Value, frozen=True):
    review_id: str


class Typed(Value, frozen=True):
    """The text has changed. It is graded once it has rested."""


class Ungraded(Value, frozen=True):
    """The text has rested, with no back to grade it against."""


class Suspended(Value, frozen=True):
    suspended: bool


Gesture: TypeAlias = Rated | Submitted | Withdrawn | Undone | Typed | Ungraded | Suspended


class Provenance(NamedTuple):
    """About the file that a response was read from, which may be one of several copies."""

    was_blank: bool
    marked_at: Instant
    """When this card's marks last changed in it, before this response."""
    typed_at: Instant
    is_new: bool


class Response(NamedTuple):
    card: str
    at: Instant
    gesture: Gesture
    offer: str | None = None
    file: str | None = None
    text: str = ""
    """The learner's answer, as it now stands."""
    response_ms: int | None = None
    trains: bool = True
    copy: Provenance | None = None
