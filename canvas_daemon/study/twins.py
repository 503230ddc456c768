"""The appearances that have one content, of which a template line can give thousands."""

from collections import defaultdict, deque
from collections.abc import Callable, Container, Iterable
from typing import TypeAlias

from canvas_daemon.study.appearances import Appearance, Marks

_Place: TypeAlias = tuple[str, tuple[str, str]]


class Twins:
    """For one batch of files, once its departures are known: from then on cards only arrive."""

    def __init__(self, appearances: Iterable[Appearance], created: Container[str]) -> None:
        self._created = created
        self._at: dict[_Place, Appearance] = {}
        self._files: dict[tuple[str, str], set[str]] = {}
        self._live_marks = defaultdict[str, int](int)
        self._originals: dict[str, deque[Appearance]] = {}
        self._gone: dict[Marks | None, deque[Appearance]] = {}
        for appearance in appearances:
            self.add(appearance)
        for each in sorted(self._at.values(), key=lambda each: -each.marked_at):
            if not each.live:
                for marks in (None, each.marks):
                    self._gone.setdefault(marks, deque()).append(each)

    def add(self, appearance: Appearance) -> None:
        if (was := self._at.get(place := (appearance.file, appearance.key))) == appearance:
            return
        if was:
            self._live_marks[was.marks.mark] -= was.live
        self._at[place] = appearance
        self._files.setdefault(appearance.key, set()).add(appearance.file)
        self._live_marks[appearance.marks.mark] += appearance.live
        if appearance.card not in self._created:
            self._originals.setdefault(appearance.marks.mark, deque()).append(appearance)

    def has_copy(self, key: tuple[str, str], outside: str) -> bool:
        return any(file != outside for file in self._files.get(key, ()))

    def vanished_card(self, marks: Marks, is_placed: Callable[[str], bool]) -> str | None:
        """The one that was marked last."""
        # Pasted from a living card: it must not rate a dormant twin that had another mark.
        gone = self._gone.get(marks if self._live_marks[marks.mark] else None)
        while gone and (self._is_replaced(gone[0]) or is_placed(gone[0].card)):
            gone.popleft()
        return gone[0].card if gone else None

    def original(self, mark: str) -> Appearance | None:
        """One with this mark whose card is older than the batch."""
        originals = self._originals.get(mark)
        while originals and self._is_replaced(originals[0]):
            originals.popleft()
        return originals[0] if originals else None

    def _is_replaced(self, appearance: Appearance) -> bool:
        return self._at[appearance.file, appearance.key] is not appearance
