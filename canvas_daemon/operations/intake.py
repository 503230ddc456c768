"""Canvases that were read, to cards and reviews.

All files are refreshed before any is matched, so that a node cut from one and pasted into another
is seen to have left before it is seen to arrive.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from canvas_daemon.canvas.model import Canvas
from canvas_daemon.errors import ProblemError
from canvas_daemon.operations.cramming import cram
from canvas_daemon.operations.homes import settle_cards, settle_links
from canvas_daemon.operations.matching import Matcher
from canvas_daemon.operations.rating import rate
from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.study import pace, restores
from canvas_daemon.study.days import Instant
from canvas_daemon.study.places import CanvasRecord, Place
from canvas_daemon.study.restores import Change
from canvas_daemon.study.sightings import Sighting, is_tagged, offers_on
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
) -> None:
    journal = workspace.journal
    unsettled: set[str] = set()
    for path in gone:
        _refresh(workspace, Reading(path, "", "", now, Canvas(), False, []), unsettled)
        journal.files.put(path, None, replace(journal.files.record(path), digest=""))
        journal.files.put_notes(path, {})
    before = {reading.path: _refresh(workspace, reading, unsettled) for reading in readings}

    def order(reading: Reading) -> tuple[int, int, str]:
        # Among new files the shortest name goes first: it is the original, not the conflict copy.
        if before[reading.path]:
            return 0, reading.saved_at, reading.path
        return 1, len(reading.path), reading.path

    created: set[str] = set()
    for reading in sorted(readings, key=order):
        _read(workspace, reading, before[reading.path], created, unsettled, now)
    settle_cards(workspace, unsettled, now)
    for reading in readings:
        if reading.studied:
            settle_links(workspace, reading.path, reading.canvas, now)
        _follow_cram_tag(workspace, reading, bool(before[reading.path]), created, now)


def _follow_cram_tag(
    workspace: Workspace, reading: Reading, was_known: bool, created: set[str], now: Instant
) -> None:
    """Once each time that the tag appears; not again because the canvas is renamed or copied."""
    journal, path = workspace.journal, reading.path
    record = journal.files.record(path)
    tagged = is_tagged(reading.canvas, "cram") and not layout.is_inside(path, layout.REVIEWS)
    if tagged == record.crammed:
        return
    cards = {place.card for place in journal.places.in_file(path)}
    if tagged and (was_known or cards <= created):
        try:
            cram(workspace, path, now)
        except ProblemError as problem:
            journal.problems.report(path, problem, now)
            return
    journal.files.put(path, reading.stamp, replace(record, crammed=tagged))


def _refresh(workspace: Workspace, reading: Reading, unsettled: set[str]) -> list[Place]:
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
        elif (sighting.face, sighting.content) != (place.face, place.content):
            edit = {"face": sighting.face, "content": sighting.content}
            places.put(replace(place, edited_at=reading.saved_at, **edit))
        else:
            continue
        if not place.offer:
            unsettled.add(place.card)
    return before


def _read(
    workspace: Workspace,
    reading: Reading,
    before: Sequence[Place],
    created: set[str],
    unsettled: set[str],
    now: Instant,
) -> None:
    journal = workspace.journal
    record = journal.files.record(reading.path)
    adopting = reading.studied and not record.adopted
    matcher = Matcher(workspace, reading.path, reading.saved_at, record, before, created, now)
    matcher.match_cards(reading.sightings, adopting=adopting)
    matcher.match_offers(offers_on(reading.canvas))
    unsettled |= matcher.unsettled

    changes, record = _without_restores(workspace, matcher, before, record, reading.saved_at, now)
    response_ms = None
    if (changes or matcher.first_marks) and not adopting:
        nodes = {change.after.node_id for change in (*changes, *matcher.first_marks)}
        cap = workspace.config.rating.max_response_seconds
        record, response_ms = pace.timed(record, nodes, min(reading.saved_at, now), cap)
    for change in matcher.first_marks:
        rate(
            workspace, change, matcher.time_of(change.after), response_ms, now, trains=not adopting
        )
    for change in changes:
        rate(workspace, change, matcher.time_of(change.after), response_ms, now)

    record = replace(
        record,
        digest=reading.digest,
        adopted=record.adopted or reading.studied,
        decoration=tuple(matcher.decoration),
    )
    journal.files.put(reading.path, reading.stamp, record)


def _without_restores(
    workspace: Workspace,
    matcher: Matcher,
    before: Sequence[Place],
    record: CanvasRecord,
    saved_at: Instant,
    now: Instant,
) -> tuple[list[Change], CanvasRecord]:
    places = workspace.journal.places
    present, changes = matcher.present, matcher.changes
    were_live = [place for place in before if place.live]
    state = restores.canvas_state(present)
    if changes:
        marked: dict[str, int] = defaultdict(int)
        for side in (were_live, present) if were_live else ():
            for node in {place.node_id for place in side if place.marks != place.blank}:
                marked[node] += 1
        changed = {change.after.node_id for change in changes}
        changes = restores.learners_changes(
            changes,
            state=state,
            came_or_went=sum(sides == 1 for node, sides in marked.items() if node not in changed),
            seen=places.states_seen([state, *(restores.node_state(c.after) for c in changes)]),
            record=record,
            saved_at=saved_at,
            now=now,
        )
        is_restore = not changes and state != record.before_restore
        record = replace(
            record, before_restore=restores.canvas_state(were_live) if is_restore else ""
        )
    if any(place.marks != place.blank for place in present):
        places.remember_states([state, *map(restores.node_state, matcher.newly_marked)])
        record = replace(record, saved_at=restores.latest(record.saved_at, saved_at, now))
    return changes, record
