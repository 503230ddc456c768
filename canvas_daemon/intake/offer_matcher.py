"""Finding our offers in a file, wherever it is, and what to compare their marks with."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from canvas_daemon.intake.comparison import Comparison
from canvas_daemon.study.appearances import Appearance, Marks, suffix_of


def match_offers(
    comparison: Comparison, seen: Mapping[str, Marks], blank: Marks, before: Sequence[Appearance]
) -> None:
    known = {each.offer: each for each in before}
    for key, (card, offered_at) in comparison.journal.offers.find(seen).items():
        comparison.offered_at[key] = offered_at
        if (here := known.get(key)) and here.live:
            comparison.update(here, seen[key])
        else:
            found = Appearance(comparison.path, key, card, seen[key], 0, offer=key, blank=blank)
            _arrive(comparison, found, here)


def _arrive(comparison: Comparison, found: Appearance, here: Appearance | None) -> None:
    # Another surface spells its marks in another way, so it is nothing to compare with.
    elsewhere = [
        other
        for other in comparison.elsewhere(found)
        if suffix_of(other.file) == suffix_of(found.file)
    ]
    known = [here, *elsewhere] if here else elsewhere
    before = comparison.baseline(found, here, elsewhere)
    if not before and not found.is_blank and all(each.marks != found.marks for each in known):
        before = _in_a_new_copy(comparison, found, is_first_seen=not known)
    for other in elsewhere:
        if not other.live and other.is_blank and found.is_blank:
            comparison.journal.appearances.remove(other)  # Archived untouched: one record will do.
    comparison.compare(before, found)


def _in_a_new_copy(
    comparison: Comparison, found: Appearance, *, is_first_seen: bool
) -> Appearance | None:
    journal, key = comparison.journal, found.anchor
    if not is_first_seen:
        comparison.in_new_copy.add(key)
    if not is_first_seen or (touched_at := journal.offers.touched_at(key)) is None:
        return replace(found, marks=found.blank)
    # Only a restored journal has facts about an offer that it has seen nowhere. What was undone
    # must stay undone, but a save since those facts may have overruled them.
    is_answered = any(review.offer == key for review in journal.reviews.of(found.card))
    if not is_answered or comparison.saved_at <= touched_at:
        return None
    answer = journal.answers.get(key)
    marks = replace(found.blank, score=found.marks.score, text=answer.text if answer else "")
    return replace(found, marks=marks)
