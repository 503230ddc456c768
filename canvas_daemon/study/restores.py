"""Knowing an earlier state by its marks alone, for the time before a journal kept versions.

That is before format 5, or before the journal was rebuilt from its facts.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby

from canvas_daemon.study.appearances import Appearance, Marks
from canvas_daemon.study.facts import CardDormant, CardMarked, CardSeen, Fact
from canvas_daemon.study.ids import digest


def file_state(appearances: Iterable[Appearance]) -> str:
    """The same for every copy and every name of a file that carries the same marks."""
    return digest(*sorted(marks_state(each) for each in appearances if not each.is_blank))


def marks_state(appearance: Appearance) -> str:
    marks: Marks = appearance.marks
    return digest(
        appearance.offer or appearance.card, marks.mark, marks.front_mark, marks.score, marks.text
    )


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
