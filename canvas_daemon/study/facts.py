"""What the journal, the backup and the graph store.

This is a stored format. A field may be added if it has a default; none may be renamed or removed.
"""

from typing import Literal, TypeAlias

from msgspec import Struct

from canvas_daemon.study.days import Day, Instant
from canvas_daemon.study.ratings import Rating

Basis: TypeAlias = Literal["colour", "score", "grader", "api"]


_STORED_AS = {"file": "canvas", "anchor": "node_id", "mark": "colour", "basis": "source"}


class Value(Struct, frozen=True, omit_defaults=True, rename=_STORED_AS):
    """An immutable value whose defaults take no room when stored."""


class Adjacent(Value, frozen=True):
    """The front of a node at the other end of an edge."""

    front: str
    label: str
    points_here: bool


class Face(Value, frozen=True):
    """What a card asks and answers."""

    front: str
    back: str | None = None
    note: str | None = None
    """`path` or `path#heading`, if the back is the text of a note."""
    context: tuple[Adjacent, ...] = ()
    """Only for a card with no back."""
    suspended: bool = False
    """Its node is tagged #suspend."""


class Verdict(Value, frozen=True):
    basis: Basis
    rating: Rating
    score: int | None = None


class Review(Value, frozen=True):
    id: str
    card: str
    at: Instant
    verdict: Verdict
    decided_at: Instant
    """When the verdict was last given. A correction moves this, and never `at`."""
    file: str | None = None
    offer: str | None = None
    response_ms: int | None = None
    answer: str | None = None
    overruled: Verdict | None = None
    """The weaker verdict under this one, which stands again if this one is withdrawn."""
    trains: bool = True
    """False for a colour found when its canvas was adopted: nobody knows when it was earned."""

    @property
    def rating(self) -> Rating:
        return self.verdict.rating

    @property
    def accepted_answer(self) -> str | None:
        """The typed answer, if it was the learner and not the grader who passed it."""
        passed = self.verdict.basis != "grader" and self.rating >= Rating.HARD
        return self.answer if passed else None


class Marking(Value, frozen=True):
    """What a grader made of an answer."""

    score: int
    rating: Rating
    sure: bool
    grader: str
    missing: tuple[str, ...] = ()
    faults: tuple[tuple[str, str], ...] = ()
    """Pairs of a kind of fault and the text at fault."""
    fallback: str | None = None


class Answer(Value, frozen=True):
    """The latest text typed for one offer, or for one card on its study canvas."""

    card: str
    offer: str | None
    text: str
    at: Instant
    file: str
    response_ms: int | None = None
    trains: bool = True
    marking: Marking | None = None

    @property
    def slot(self) -> str:
        return self.offer or self.card


class Offer(Value, frozen=True):
    key: str
    card: str
    new: bool = False
    """Counts against `limits.new_per_day`."""


class Link(Value, frozen=True):
    """One piece of the learner's structure, starting at a card.

    The target of an `edge` is a card id; of `group`, a group's node id; of `mentions` (a wikilink)
    and `shows` (a file node), a note's case-folded name. `label` is what the learner called it.
    """

    card: str
    relation: Literal["edge", "group", "mentions", "shows"]
    target: str
    label: str = ""


class Event(Value, frozen=True, tag_field="kind"):
    at: Instant


class CardSeen(Event, frozen=True, tag="card_seen"):
    """A card is new, has changed or moved, or is back."""

    card: str
    file: str
    anchor: str
    face: Face
    content: str
    """A digest of the node's own content, by which a pasted node is recognised."""
    first_learned: Instant
    adopted: bool = False
    part: str = ""
    """Which of its node's cards this is, where the node has several."""
    mark: str = ""
    score: int | None = None


class CardMarked(Event, frozen=True, tag="card_marked"):
    """The colour or score line on a study canvas changed: the baseline for a restored journal."""

    card: str
    mark: str = ""
    score: int | None = None


class CardDormant(Event, frozen=True, tag="card_dormant"):
    card: str


class SuspensionSet(Event, frozen=True, tag="suspension"):
    card: str
    suspended: bool
    offer: str | None = None


class Reviewed(Event, frozen=True, tag="review"):
    review: Review


class Corrected(Event, frozen=True, tag="correction"):
    """Replaces the review with the same id."""

    review: Review


class TakenBack(Event, frozen=True, tag="taken_back"):
    card: str
    review_id: str


class Answered(Event, frozen=True, tag="answer"):
    answer: Answer


class Fired(Event, frozen=True, tag="firing"):
    day: Day
    clock: str


class Published(Event, frozen=True, tag="offers"):
    name: str
    trigger: int
    day: Day
    meaning: str
    offers: tuple[Offer, ...]
    language: str = "en"
    """That of the feedback headings, which the canvas names and so can never change."""


class Linked(Event, frozen=True, tag="linked"):
    link: Link


class Unlinked(Event, frozen=True, tag="unlinked"):
    link: Link


class WeightsSet(Event, frozen=True, tag="parameters"):
    weights: tuple[float, ...] | None
    """None for the defaults of FSRS."""
    reason: str = ""


Fact: TypeAlias = (
    CardSeen
    | CardMarked
    | CardDormant
    | SuspensionSet
    | Reviewed
    | Corrected
    | TakenBack
    | Answered
    | Fired
    | Published
    | Linked
    | Unlinked
    | WeightsSet
)


class Entry(Value, frozen=True):
    """A fact in its place in the journal. `id` stays with it through every backup and restore."""

    seq: int
    id: str
    fact: Fact


def card_of(fact: Fact) -> str | None:
    """The one card that a fact is about, if there is one."""
    match fact:
        case Reviewed() | Corrected():
            return fact.review.card
        case Answered():
            return fact.answer.card
        case Linked() | Unlinked():
            return fact.link.card
        case Fired() | Published() | WeightsSet():
            return None
    return fact.card
