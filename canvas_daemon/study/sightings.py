"""What a source sees in one file."""

from canvas_daemon.study.appearances import Marks
from canvas_daemon.study.facts import Face, Value


class Sighting(Value, frozen=True):
    """Something that is, or could become, a card."""

    anchor: str
    part: str
    face: Face
    content: str
    marks: Marks
    qualifies: bool
    """It has what makes a card. One that is a card already stays one without it."""
    attached: str = ""

    @property
    def key(self) -> tuple[str, str]:
        return self.anchor, self.part
