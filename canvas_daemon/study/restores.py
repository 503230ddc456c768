"""Telling the learner's changes from an earlier version of the file coming back."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from canvas_daemon.study.appearances import Appearance, FileRecord, Marks
from canvas_daemon.study.days import Instant
from canvas_daemon.study.facts import CardDormant, CardMarked, CardSeen, Fact
from canvas_daemon.study.ids import digest

_NOTHING_MARKED = "blank"


class Change(NamedTuple):
    before: Appearance
    after: Appearance


def marks_state(appearance: Appearance) -> str:
    marks: Marks = appearance.marks
    return digest(
        appearance.offer or appearance.card, marks.mark, marks.front_mark, marks.score, marks.text
    )


def file_state(appearances: Iterable[Appearance]) -> str:
    """The same for every copy and every name of a file that carries the same marks."""
    marked = sorted(marks_state(each) for each in appearances if not each.is_blank)
    return digest(*marked) if marked else _NOTHING_MARKED


def learners_changes(
    changes: Sequence[Change],
    *,
    state: str,
    came_or_went: int,
    seen: Container[str],
    record: FileRecord,
    saved_at: Instant,
    now: Instant,
) -> list[Change]:
    """`came_or_went` counts marked anchors that returned to the file or left it in this save."""
    if state == record.before_restore:
        return []
    several = len({change.after.anchor for change in changes}) + came_or_went > 1
    if several and (state == _NOTHING_MARKED or state in seen):
        return []
    # A device that never saw our answers can overwrite them while it adds one of its own.
    several_withdrawn = sum(_is_withdrawn(change.after) for change in changes) > 1

    def is_restore(before: Appearance, after: Appearance) -> bool:
        if several_withdrawn and _is_withdrawn(after):
            return True
        went_back = before.restored or after.is_blank or marks_state(after) in seen
        # A last save that lies in the future means the clock moved, and proves nothing.
        return went_back and saved_at <= max(record.saved_at, before.marked_at) <= now

    return [change for change in changes if not is_restore(*change)]


def _is_withdrawn(after: Appearance) -> bool:
    return after.offer is not None and after.is_blank


def latest(known: Instant, saved_at: Instant, now: Instant) -> Instant:
    """The later of two save times, unless the known one came from a clock that has gone back."""
    return max(known, saved_at) if known <= now else saved_at


def states_in(facts: Iterable[Fact]) -> set[str]:
    """The states that sources have been through, as far as the facts tell: without text."""
    states: set[str] = set()
    paths: dict[str, str] = {}
    in_file: dict[str, dict[str, Appearance]] = defaultdict(dict)
    for _, together in groupby(facts, key=lambda fact: fact.at):
        changed = set()
        for fact in together:
            if isinstance(fact, CardSeen | CardMarked | CardDormant):
                in_file[paths.get(fact.card, "")].pop(fact.card, None)
                if isinstance(fact, CardSeen):
                    paths[fact.card] = fact.file
                changed.add(path := paths.get(fact.card, ""))
                if not isinstance(fact, CardDormant):
                    appearance = Appearance(
                        path, "", fact.card, Marks(fact.mark, fact.score), fact.at
                    )
                    in_file[path][fact.card] = appearance
                    states.add(marks_state(appearance))
        states.update(file_state(in_file[path].values()) for path in changed)
    return states
