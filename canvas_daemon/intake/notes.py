"""The notes that give cards their backs. One that cannot be read gives what it last gave."""

from collections.abc import Collection, Container, Iterable, Mapping
from functools import cached_property
from pathlib import Path

from canvas_daemon.journal.journal import Journal
from canvas_daemon.sources.source import LastKnown
from canvas_daemon.study.appearances import Sighting
from canvas_daemon.study.days import Instant
from canvas_daemon.vault.reading import Notes, read_notes
from canvas_daemon.vault.scanning import cannot_read

_SUBJECT = "note:"
_WANTED = "wanted"  # Like any stamp that no file has, it has the note tried at every scan.


class NoteReader:
    def __init__(self, journal: Journal, vault: Path) -> None:
        self._journal, self._vault = journal, vault

    def read(self, paths: Collection[str], into: Notes) -> Mapping[str, str | LastKnown]:
        found = read_notes(self._vault, paths)
        into.stamps.update(found.stamps)
        into.errors.update(found.errors)
        if not found.errors:
            return found.texts  # Finding the last backs reads every appearance.
        return {**found.texts, **dict.fromkeys(found.errors, self._last_known)}

    def record(
        self,
        file: str,
        notes: Notes,
        sightings: Iterable[Sighting],
        known: Container[tuple[str, str]],
        now: Instant,
    ) -> None:
        """Only a note that a card shows is worth a report. One that has a back has been a card."""
        shown = {s.shows for s in sightings if s.qualifies or s.key in known or s.face.note}
        wanted = dict.fromkeys(shown & notes.errors.keys(), _WANTED)
        self._journal.files.put_notes(file, notes.stamps | wanted)
        for path in wanted:
            problem = cannot_read(path, notes.errors[path])
            self._journal.problems.report(_SUBJECT + path, problem, now)

    @cached_property
    def _last_known(self) -> LastKnown:
        """From every file, since a node may move while its note is away."""
        live_last = sorted(self._journal.appearances.showing_notes(), key=lambda each: each.live)
        faces = (each.face for each in live_last if each.face)
        return {face.note: face.back for face in faces if face.note and face.back}


def clear_unwanted(journal: Journal) -> None:
    """The reports of notes that have been read or deleted, or that no card shows any more."""
    for path in journal.problems.subjects_under(_SUBJECT):
        if not journal.files.has_note(path, _WANTED):
            journal.problems.clear(_SUBJECT + path)
