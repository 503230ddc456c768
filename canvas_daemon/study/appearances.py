"""What was last seen of a card or an offer in one file, against which a change shows."""

from msgspec import field

from canvas_daemon.formats.canvas.model import PURPLE, YELLOW
from canvas_daemon.study.days import Instant
from canvas_daemon.study.facts import Face, Value


class Marks(Value, frozen=True):
    """What the learner has put on a card. Colours are kept raw, so remapping changes nothing."""

    mark: str = ""
    score: int | None = None
    text: str = ""
    front_mark: str = field(default="", name="question_colour")
    """Only on a review canvas, where `colour` is the answer node's."""


UNMARKED = Marks()
AS_PUBLISHED = Marks(mark=YELLOW, front_mark=PURPLE)


class Appearance(Value, frozen=True):
    file: str = field(name="path")
    anchor: str
    card: str
    marks: Marks
    marked_at: Instant
    part: str = ""
    offer: str | None = None
    live: bool = True
    """False once the node or its file has gone. It is kept, because things come back."""
    face: Face | None = None
    content: str = ""
    edited_at: Instant = 0
    """When the face last changed here. Of several copies, a card shows the latest."""
    typed_at: Instant = 0
    attached: str = field(default="", name="yellow")
    """A digest of the text in its yellow nodes, whether that is an attempt or the back."""
    restored: bool = False
    """Rebuilt from facts, which do not say what text was on the canvas."""

    @property
    def key(self) -> tuple[str, str]:
        return self.anchor, self.part

    @property
    def blank(self) -> Marks:
        return AS_PUBLISHED if self.offer else UNMARKED


class FileRecord(Value, frozen=True):
    """What is remembered about one canvas file between reads."""

    digest: str = ""
    adopted: bool = False
    crammed: bool = False
    """Its #cram tag has been acted on."""
    saved_at: Instant = 0
    """The latest mtime seen while the canvas carried marks."""
    before_restore: str = ""
    """The state that a restore replaced. Its return is the restore being undone."""
    decoration: tuple[tuple[str, str], ...] = ()
    """Node ids and colours that meant nothing when read, in case the colours are remapped."""
    answering: str = ""
    """The node that the last marked save was about, when work on it began, and that save's time."""
    answering_since: Instant | None = None
    answered_at: Instant | None = None
