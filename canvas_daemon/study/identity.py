"""Which card is this sighting? By its anchor, or else by the content of a vanished card."""

import re
from collections.abc import Callable, Container, Iterable, Sequence

from rapidfuzz import fuzz, utils

from canvas_daemon.study.appearances import Appearance, Marks, Sighting
from canvas_daemon.study.facts import Face
from canvas_daemon.study.parts import HIGHLIGHT, REVERSE, line_of, term_of

_RANDOM_ID_LENGTH = 12  # Obsidian's ids have 16 random digits; "n1" recurs by chance.
_COMPARED_CHARACTERS = 1000
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


def are_related(one: Face, other: Face) -> bool:
    """Could one be a rewording of the other, as opposed to another card typed over a copy?"""
    if one.front == other.front or (one.note and one.back == other.back):
        return True
    fronts = _likeness(one.front, other.front)
    backs = _likeness(one.back, other.back) if one.back and other.back else None
    if backs == 100:
        return fronts >= 50
    # "Capital of France" and "Capital of Spain" are alike, but for the one word that matters.
    return (
        fronts >= 60
        and (backs is None or backs >= 50)
        and not _swaps_a_word(one.front, other.front)
    )


def _swaps_a_word(one: str, other: str) -> bool:
    """As opposed to adding words, dropping them, moving them or mending a typo."""
    ones, others = (
        set(_WORD.findall(text[:_COMPARED_CHARACTERS].casefold())) for text in (one, other)
    )

    def has_own(words: set[str], against: set[str]) -> bool:
        return any(
            word.isdigit() or not any(fuzz.ratio(word, each) >= 75 for each in against - words)
            for word in words - against
        )

    return has_own(ones, others) and has_own(others, ones)


def _likeness(one: str, other: str) -> float:
    one, other = (utils.default_process(text[:_COMPARED_CHARACTERS]) for text in (one, other))
    return max(fuzz.ratio(one, other), fuzz.token_set_ratio(one, other))


def is_random_id(anchor: str) -> bool:
    return len(anchor) >= _RANDOM_ID_LENGTH


def is_copy(sightings: Iterable[Sighting], namesakes: Iterable[Appearance]) -> bool:
    """Whether a file shares an anchor and its content, with another."""
    known = {(each.key, each.content) for each in namesakes}
    return any((sighting.key, sighting.content) in known for sighting in sightings)


def is_mere_namesake(sighting: Sighting, appearance: Appearance) -> bool:
    related = appearance.face is not None and are_related(appearance.face, sighting.face)
    return not related and not is_random_id(sighting.anchor)


def by_anchor(sighting: Sighting, namesakes: Sequence[Appearance]) -> str | None:
    related = [p for p in namesakes if p.face and are_related(p.face, sighting.face)]
    best = max(related, key=lambda p: (p.face == sighting.face, p.live, p.marked_at), default=None)
    return best.card if best else None


def by_content(
    marks: Marks, twins: Sequence[Appearance], is_placed: Callable[[str], bool]
) -> str | None:
    if any(twin.live and twin.marks.mark == marks.mark for twin in twins):
        # Pasted from a living card: it must not rate a dormant twin that had another mark.
        twins = [twin for twin in twins if twin.marks == marks]
    latest_first = sorted(twins, key=lambda appearance: -appearance.marked_at)
    return next((each.card for each in latest_first if not is_placed(each.card)), None)


def former_parts(
    new: Sequence[Sighting], lost: Sequence[Appearance], *, none_survives: bool
) -> list[tuple[Sighting, Appearance]]:
    """Which of its anchor's lost cards each part that is new there was before an edit."""
    matches = sorted(
        (
            (-closeness, not each.live, index, other)
            for index, sighting in enumerate(new)
            for other, each in enumerate(lost)
            if (closeness := _closeness(sighting, each))
        )
    )
    former: dict[int, int] = {}
    for *_, index, other in matches:
        if index not in former and other not in former.values():
            former[index] = other
    # A card that changes its kind, as when a word is first highlighted, is still that card.
    if none_survives and not former and not line_of(new[0].part):
        return [(new[0], each) for each in lost if each.live and not line_of(each.part)][:1]
    return [(new[index], lost[other]) for index, other in former.items()]


def _closeness(sighting: Sighting, appearance: Appearance) -> int:
    """Zero if the two are different cards."""
    face, was = sighting.face, appearance.face
    if was is None:
        return 0
    if line_of(sighting.part) or line_of(appearance.part):
        likeness = _likeness_of_pairs(sighting.part, face, appearance.part, was)
        # Many lines may share a back, so that alone does not bring back a deleted one.
        return likeness + (face == was) if appearance.live or likeness > 1 else 0
    if sighting.part[:1] == appearance.part[:1] == HIGHLIGHT:
        return face.front == was.front or _likeness(face.back or "", was.back or "") >= 75
    return 0


def _likeness_of_pairs(part: str, face: Face, other_part: str, other: Face) -> int:
    """2 for the same term, and 1 for the same meaning."""
    if (is_reverse := part.endswith(REVERSE)) != other_part.endswith(REVERSE):
        return 0
    fronts, backs = (face.front, other.front), (face.back or "", other.back or "")
    terms, meanings = (backs, fronts) if is_reverse else (fronts, backs)
    return 2 * (term_of(terms[0]) == term_of(terms[1])) + (meanings[0] == meanings[1])


def has_diverged(face: Face, elsewhere: Sequence[Appearance]) -> bool:
    """Whether this copy of a card has become something else while the card lives on."""
    others = [each.face for each in elsewhere if each.live and each.face]
    return bool(others) and not any(are_related(face, other) for other in others)


def baseline(
    marks: Marks,
    here: Appearance | None,
    elsewhere: Sequence[Appearance],
    just_left: Container[tuple[str, str]],
) -> Appearance | None:
    """What to compare with when a known card or offer turns up in a file.

    None means that its marks only set the baseline: this is a copy, or they were seen before.
    """
    known = [here, *elsewhere] if here else list(elsewhere)
    if any(each.marks == marks for each in known):
        return None
    if any(each.live for each in elsewhere):
        return here or next((p for p in elsewhere if (p.file, p.anchor) in just_left), None)
    return max(known, key=lambda appearance: appearance.marked_at, default=None)


def shown_copy(appearances: Sequence[Appearance], path: str, anchor: str) -> Appearance | None:
    """The copy that a card shows: the one edited last, or else the one it is in already."""
    return min(
        (each for each in appearances if each.live),
        key=lambda p: (-p.edited_at, (p.file, p.anchor) != (path, anchor), len(p.file), p.file),
        default=None,
    )
