"""Finding our offers on a canvas, wherever it is, so that each answer counts once."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from canvas_daemon.operations.intake.comparing import Comparison
from canvas_daemon.sources.canvas.sightings import OfferSighting
from canvas_daemon.study.appearances import AS_PUBLISHED, Appearance


def match_offers(
    comparison: Comparison, sightings: Mapping[str, OfferSighting], before: Sequence[Appearance]
) -> None:
    if not sightings:
        return
    known = {place.offer: place for place in before}
    for key, (card, offered_at) in comparison.journal.offers.find(sightings).items():
        comparison.offered_at[key] = offered_at
        here = known.get(key)
        marks = sightings[key].marks(here.marks if here else AS_PUBLISHED)
        if here and here.live:
            comparison.update(here, marks)
        else:
            _arrive(
                comparison, Appearance(comparison.path, f"q_{key}", card, marks, 0, offer=key), here
            )


def _arrive(comparison: Comparison, place: Appearance, here: Appearance | None) -> None:
    elsewhere = comparison.elsewhere(place)
    known = [here, *elsewhere] if here else elsewhere
    before = comparison.baseline(place, here, elsewhere)
    if not before and place.marks != AS_PUBLISHED and all(k.marks != place.marks for k in known):
        before = _in_a_new_copy(comparison, place, is_first_seen=not known)
    for other in elsewhere:
        if not other.live and other.marks == place.marks == AS_PUBLISHED:
            comparison.journal.places.remove(other)  # Archived untouched: one record will do.
    comparison.compare(before, place)


def _in_a_new_copy(
    comparison: Comparison, place: Appearance, *, is_first_seen: bool
) -> Appearance | None:
    """A new copy may answer an offer that is still unanswered."""
    journal, key = comparison.journal, place.offer or ""
    is_answered = any(review.offer == key for review in journal.reviews.of(place.card))
    touched_at = journal.offers.touched_at(key) if is_first_seen else None
    if touched_at is None:
        return None if is_answered else replace(place, marks=AS_PUBLISHED)
    # Only a restored journal has facts about an offer that it has seen nowhere. What was undone
    # must stay undone, but a save since those facts may have overruled them.
    if not is_answered or comparison.saved_at <= touched_at:
        return None
    answer = journal.answers.get(key)
    marks = replace(AS_PUBLISHED, score=place.marks.score, text=answer.text if answer else "")
    return replace(place, marks=marks)
