"""What has changed in one file since it was last read, as responses."""

from collections import Counter
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from canvas_daemon.config.schema import Config
from canvas_daemon.formats.markdown import without_links
from canvas_daemon.intake.card_matcher import CardMatcher
from canvas_daemon.intake.comparison import Batch, Comparison, match_offers
from canvas_daemon.intake.files import FileReader, Reading
from canvas_daemon.journal.journal import Journal
from canvas_daemon.study import restores
from canvas_daemon.study.appearances import Appearance, FileRecord
from canvas_daemon.study.days import HOUR, MINUTE, SECOND, Calendar, Instant
from canvas_daemon.study.responses import Gesture, Provenance, Response, Suspended, Typed
from canvas_daemon.study.restores import Change

_LONGEST_PAUSE = 10 * MINUTE  # After this, the learner was elsewhere and the start is unknown.


def compare(
    journal: Journal,
    reader: FileReader,
    config: Config,
    reading: Reading,
    batch: Batch,
    *,
    renamed: bool,
) -> None:
    path, contents, before = reading.path, reading.contents, reading.before
    record = journal.files.record(path)
    adopting = contents.studied and not record.adopted and not renamed
    comparison = Comparison(journal, batch, path, reading.saved_at)
    decoration = CardMatcher(
        comparison,
        before,
        dict(record.decoration),
        adopting=adopting,
        rates_existing=config.study.existing_colours == "rate",
    ).match(contents.sightings)
    if reading.offers:
        match_offers(comparison, reading.offers, reader.blank(path), before)
    changes, record = _without_restores(comparison, before, record)
    made, response_ms = [*comparison.first_marks, *changes], None
    if made and not adopting:
        anchors, last = {change.after.anchor for change in made}, made[-1].after
        cap = config.rating.max_response_seconds
        record, response_ms = _timed(record, anchors, comparison.time_of(), cap)
        journal.answers.note_working_on(last.offer or last.card, comparison.time_of(last.offer))
    if reading.saved_at > batch.now + HOUR:
        # From a clock that is far off, so there is no telling when the typing will have rested.
        journal.answers.note_working_on("", batch.now + 1)
    for index, change in enumerate(made):
        trains = not adopting or index >= len(comparison.first_marks)
        typed = [Typed()] if _was_typed_in(change, journal.scheduler.calendar) else []
        for gesture in (*typed, *reader.gestures(change)):
            batch.responses.append(_response(comparison, change, gesture, response_ms, trains))
    # A suspension is no review, so lifting several at once is not mistaken for a restore.
    batch.responses += (
        _response(comparison, change, gesture)
        for change in comparison.changes
        if change not in changes and reading.saved_at > change.before.marked_at
        for gesture in reader.gestures(change)
        if isinstance(gesture, Suspended)
    )
    adopted = record.adopted or contents.studied
    record = replace(record, digest=reading.digest, adopted=adopted, decoration=tuple(decoration))
    journal.files.put(path, reading.stamp, record)


def _was_typed_in(change: Change, calendar: Calendar) -> bool:
    """Obsidian also changes text, when it follows a renamed note."""
    old, new = (each.marks.text for each in change)
    if old == new:
        return False
    same_day = calendar.day(change.before.typed_at) == calendar.day(change.after.typed_at)
    return same_day or not new or without_links(old) != without_links(new)


def _response(
    comparison: Comparison,
    change: Change,
    gesture: Gesture,
    response_ms: int | None = None,
    trains: bool = True,
) -> Response:
    before, after = change
    return Response(
        card=after.card,
        at=comparison.time_of(after.offer),
        gesture=gesture,
        offer=after.offer,
        file=after.file,
        text=after.marks.text,
        response_ms=response_ms,
        trains=trains,
        copy=Provenance(
            was_blank=before.is_blank,
            marked_at=before.marked_at,
            typed_at=after.typed_at,
            is_new=after.offer in comparison.in_new_copy,
        ),
    )


def _without_restores(
    comparison: Comparison, before: Sequence[Appearance], record: FileRecord
) -> tuple[list[Change], FileRecord]:
    appearances, now = comparison.journal.appearances, comparison.batch.now
    present, changes = comparison.present, comparison.changes
    were_live = [each for each in before if each.live]
    state = restores.file_state(present)
    if changes:
        changed = {change.after.anchor for change in changes}
        sides = Counter(
            anchor
            for side in ((were_live, present) if were_live else ())
            for anchor in {each.anchor for each in side if not each.is_blank} - changed
        )
        changes = restores.learners_changes(
            changes,
            state=state,
            came_or_went=list(sides.values()).count(1),
            seen=appearances.states_seen(
                [state, *(restores.marks_state(c.after) for c in changes)]
            ),
            record=record,
            saved_at=comparison.saved_at,
            now=now,
        )
        is_restore = not changes and state != record.before_restore
        record = replace(
            record, before_restore=restores.file_state(were_live) if is_restore else ""
        )
    if any(not each.is_blank for each in present):
        appearances.remember_states([state, *map(restores.marks_state, comparison.newly_marked)])
        record = replace(
            record, saved_at=restores.latest(record.saved_at, comparison.saved_at, now)
        )
    return changes, record


def _timed(
    record: FileRecord, anchors: Collection[str], saved_at: Instant, cap_seconds: float
) -> tuple[FileRecord, int | None]:
    """Work on a card runs from the last save about another card to the last save about this one.

    So it is unknown for the first card of a sitting, and when one save changes several cards.
    """
    anchor = next(iter(anchors)) if len(anchors) == 1 else ""
    since = None
    if anchor and record.answered_at and 0 < saved_at - record.answered_at <= _LONGEST_PAUSE:
        since = record.answering_since if anchor == record.answering else record.answered_at
    record = replace(record, answering=anchor, answering_since=since, answered_at=saved_at)
    return record, None if since is None else min(saved_at - since, round(cap_seconds * SECOND))
