"""Which card is this node? By node id first, then by the content of a card that has vanished."""

import re
from collections.abc import Callable, Iterable, Sequence

from rapidfuzz import fuzz, utils

from canvas_daemon.study.cloze import HIGHLIGHT_PART
from canvas_daemon.study.facts import Face
from canvas_daemon.study.places import Marks, Place
from canvas_daemon.study.sightings import Sighting

_RANDOM_ID_LENGTH = 12  # Obsidian's ids have 16 random digits; "n1" recurs by chance.
_COMPARED_CHARACTERS = 1000


def are_related(one: Face, other: Face) -> bool:
    """Could one be a rewording of the other, as opposed to another card typed over a copy?"""
    if one.front == other.front:
        return True
    if one.note and one.back == other.back:
        return True  # The note was renamed.
    fronts = _likeness(one.front, other.front)
    if one.back and other.back:
        # "Capital of France" and "Capital of Spain" are alike; their backs tell them apart.
        backs = _likeness(one.back, other.back)
        return (
            fronts >= 50
            if backs == 100
            else fronts >= 60 and backs >= 80 and _same_numbers(one, other)
        )
    return fronts >= 75 and _same_numbers(one, other)


def _likeness(one: str, other: str) -> float:
    one, other = (utils.default_process(text[:_COMPARED_CHARACTERS]) for text in (one, other))
    return max(fuzz.ratio(one, other), fuzz.token_set_ratio(one, other))


def _same_numbers(one: Face, other: Face) -> bool:
    return re.findall(r"\d+", one.front) == re.findall(r"\d+", other.front)


def is_copy(sightings: Iterable[Sighting], namesakes: Iterable[Place]) -> bool:
    """Whether a file shares a node, id and front alike, with another."""
    known = {(place.key, place.face.front) for place in namesakes if place.face}
    return any((sighting.key, sighting.face.front) in known for sighting in sightings)


def by_node_id(sighting: Sighting, namesakes: Sequence[Place], *, in_copy: bool) -> str | None:
    if not in_copy and len(sighting.node_id) < _RANDOM_ID_LENGTH:
        return None
    related = [p for p in namesakes if p.face and are_related(p.face, sighting.face)]
    best = max(related, key=lambda p: (p.face == sighting.face, p.live, p.marked_at), default=None)
    return best.card if best else None


def by_content(twins: Sequence[Place], is_placed: Callable[[str], bool]) -> str | None:
    latest_first = sorted(twins, key=lambda place: -place.marked_at)
    return next((place.card for place in latest_first if not is_placed(place.card)), None)


def edited_highlight(sighting: Sighting, vanished: Sequence[Place]) -> Place | None:
    """The cloze that this one was before its hidden text was edited, among its node's lost ones."""

    def is_same(face: Face) -> bool:
        return (
            face.front == sighting.face.front
            or _likeness(face.back or "", sighting.face.back or "") >= 75
        )

    highlights = (
        p
        for p in vanished
        if p.part.startswith(HIGHLIGHT_PART) and sighting.part.startswith(HIGHLIGHT_PART)
    )
    return max(
        (p for p in highlights if p.face and is_same(p.face)), key=lambda p: p.live, default=None
    )


def has_diverged(face: Face, elsewhere: Sequence[Place]) -> bool:
    """Whether this copy of a card has become something else while the card lives on."""
    others = [place.face for place in elsewhere if place.live and place.face]
    return bool(others) and not any(are_related(face, other) for other in others)


def baseline(marks: Marks, here: Place | None, elsewhere: Sequence[Place]) -> Place | None:
    """What to compare with when a known card or offer turns up in a file.

    None means that its marks only set the baseline: this is a copy, or they were seen before.
    """
    known = [here, *elsewhere] if here else list(elsewhere)
    if any(place.marks == marks for place in known):
        return None
    if any(place.live for place in elsewhere):
        return here
    return max(known, key=lambda place: place.marked_at, default=None)


def home(places: Sequence[Place], path: str, node_id: str) -> Place | None:
    """The copy that a card shows: the one edited last, or else the one it is in already."""
    return min(
        (place for place in places if place.live),
        key=lambda p: (-p.edited_at, (p.path, p.node_id) != (path, node_id), len(p.path), p.path),
        default=None,
    )
