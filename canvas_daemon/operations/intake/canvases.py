"""Canvases that were read, to cards and reviews.

All files are refreshed before any is matched, so that a node cut from one and pasted into another
is seen to have left before it is seen to arrive.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from canvas_daemon.errors import ProblemError
from canvas_daemon.formats.canvas.model import Canvas
from canvas_daemon.operations.intake import homes, marking
from canvas_daemon.operations.intake.comparing import Batch, Comparison
from canvas_daemon.operations.intake.matching_cards import CardMatcher
from canvas_daemon.operations.intake.matching_offers import match_offers
from canvas_daemon.operations.intake.rating import follow_suspension, rate
from canvas_daemon.operations.offering.cramming import cram
from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.sources.canvas.sightings import is_tagged, offers_on
from canvas_daemon.study import pace, restores
from canvas_daemon.study.appearances import Appearance, FileRecord
from canvas_daemon.study.days import HOUR, Instant
from canvas_daemon.study.restores import Change
from canvas_daemon.study.sightings import Sighting
from canvas_daemon.vault import layout


class Reading(NamedTuple):
    path: str
    stamp: str
    digest: str
    saved_at: Instant
    canvas: Canvas
    studied: bool
    sightings: list[Sighting]


def take_in(
    workspace: Workspace, readings: Sequence[Reading], gone: Sequence[str], now: Instant
) -> bool:
    """True if a card went dormant."""
    journal, batch = workspace.journal, Batch(now)
    moved: set[str] = set()
    for path in gone:
        places = _refresh(workspace, Reading(path, "", "", now, Canvas(), False, []), batch)
        moved |= {f"{place.anchor} {place.content}" for place in places if place.live}
        journal.files.put(path, None, replace(journal.files.record(path), digest=""))
        journal.files.put_notes(path, {})
    before = {reading.path: _refresh(workspace, reading, batch) for reading in readings}

    def order(reading: Reading) -> tuple[int, int, str]:
        # Among new files the shortest name goes first: it is the original, not the conflict copy.
        if before[reading.path]:
            return 0, reading.saved_at, reading.path
        return 1, len(reading.path), reading.path

    for reading in sorted(readings, key=order):
        renamed = any(f"{s.anchor} {s.content}" in moved for s in reading.sightings)
        _read(workspace, reading, before[reading.path], batch, renamed=renamed)
    batch.unsettled |= homes.rejoin_copies(journal, batch.reworded, now)
    any_retired = homes.settle_cards(journal, batch.unsettled, now)
    for reading in readings:
        if reading.studied:
            homes.settle_links(journal, reading.path, reading.canvas, now)
        _follow_cram_tag(workspace, reading, bool(before[reading.path]), batch)
    return any_retired


def _refresh(workspace: Workspace, reading: Reading, batch: Batch) -> list[Appearance]:
    """Note which known nodes have gone or been reworded. Returns the places as they were."""
    places = workspace.journal.places
    before = places.in_file(reading.path)
    sightings = {sighting.key: sighting for sighting in reading.sightings}
    offers = offers_on(reading.canvas) if before else {}
    for place in before:
        sighting = sightings.get(place.key)
        if not place.live or place.offer in offers:
            continue
        if sighting is None:
            places.put(replace(place, live=False))
            batch.just_left.add((place.file, place.anchor))
        elif (sighting.face, sighting.content) != (place.face, place.content):
            places.put(replace(place, face=sighting.face, content=sighting.content))
        else:
            continue
        if not place.offer:
            batch.unsettled.add(place.card)
    return before


def _read(
    workspace: Workspace,
    reading: Reading,
    before: Sequence[Appearance],
    batch: Batch,
    *,
    renamed: bool,
) -> None:
    journal, config, now = workspace.journal, workspace.config, batch.now
    record = journal.files.record(reading.path)
    adopting = reading.studied and not record.adopted and not renamed
    comparison = Comparison(journal, batch, reading.path, reading.saved_at)
    decoration = CardMatcher(
        comparison,
        before,
        dict(record.decoration),
        adopting=adopting,
        rates_existing=config.study.existing_colours == "rate",
    ).match(reading.sightings)
    match_offers(comparison, offers_on(reading.canvas), before)

    changes, record = _without_restores(comparison, before, record)
    first_marks, response_ms = comparison.first_marks, None
    if (changes or first_marks) and not adopting:
        nodes = {change.after.anchor for change in (*changes, *first_marks)}
        cap = config.rating.max_response_seconds
        record, response_ms = pace.timed(record, nodes, comparison.time_of(), cap)
        last = (*first_marks, *changes)[-1].after
        marking.note_working_on(journal, last.offer or last.card, comparison.time_of(last.offer))
    if reading.saved_at > now + HOUR:
        # From a clock that is far off, so there is no telling when the typing will have rested.
        marking.note_working_on(journal, "", now + 1)
    for change in first_marks:
        rate(workspace, change, comparison.time_of(), response_ms, now, trains=not adopting)
    for change in changes:
        rate(workspace, change, comparison.time_of(change.after.offer), response_ms, now)
    for change in comparison.changes:
        # Cyan is no review, so taking it off several cards at once is not mistaken for a restore.
        if change in changes or reading.saved_at > change.before.marked_at:
            follow_suspension(workspace, change, now)

    adopted = record.adopted or reading.studied
    record = replace(record, digest=reading.digest, adopted=adopted, decoration=tuple(decoration))
    journal.files.put(reading.path, reading.stamp, record)


def _without_restores(
    comparison: Comparison, before: Sequence[Appearance], record: FileRecord
) -> tuple[list[Change], FileRecord]:
    places, now = comparison.journal.places, comparison.batch.now
    present, changes = comparison.present, comparison.changes
    were_live = [place for place in before if place.live]
    state = restores.canvas_state(present)
    if changes:
        changed = {change.after.anchor for change in changes}
        sides = Counter(
            node
            for side in ((were_live, present) if were_live else ())
            for node in {place.anchor for place in side if place.marks != place.blank} - changed
        )
        changes = restores.learners_changes(
            changes,
            state=state,
            came_or_went=list(sides.values()).count(1),
            seen=places.states_seen([state, *(restores.node_state(c.after) for c in changes)]),
            record=record,
            saved_at=comparison.saved_at,
            now=now,
        )
        is_restore = not changes and state != record.before_restore
        record = replace(
            record, before_restore=restores.canvas_state(were_live) if is_restore else ""
        )
    if any(place.marks != place.blank for place in present):
        places.remember_states([state, *map(restores.node_state, comparison.newly_marked)])
        record = replace(
            record, saved_at=restores.latest(record.saved_at, comparison.saved_at, now)
        )
    return changes, record


def _follow_cram_tag(workspace: Workspace, reading: Reading, was_known: bool, batch: Batch) -> None:
    """Once each time that the tag appears; not again because the canvas is renamed or copied."""
    journal, path = workspace.journal, reading.path
    record = journal.files.record(path)
    tagged = is_tagged(reading.canvas, "cram") and not layout.is_inside(path, layout.REVIEWS)
    if tagged == record.crammed:
        return
    cards = {place.card for place in journal.places.in_file(path)}
    if tagged and (was_known or cards <= batch.created):
        try:
            cram(workspace, path, batch.now)
        except ProblemError as problem:
            journal.problems.report(path, problem, batch.now)
            return
    journal.files.put(path, reading.stamp, replace(record, crammed=tagged))
