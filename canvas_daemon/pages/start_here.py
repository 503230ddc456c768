"""A new `Reviews/` folder, and `Start here.canvas`, whose nodes never count as cards."""

from functools import lru_cache
from itertools import pairwise

from canvas_daemon.config.schema import Config
from canvas_daemon.formats.canvas.model import YELLOW, Canvas, Edge, Node
from canvas_daemon.formats.canvas.reading import meaning, parse_canvas
from canvas_daemon.formats.canvas.sizing import GRID, height_for
from canvas_daemon.formats.canvas.writing import dump_canvas
from canvas_daemon.journal.table import Key, Meta
from canvas_daemon.locales import msg
from canvas_daemon.study.ratings import Rating
from canvas_daemon.surfaces.canvas.review_canvas import legend_nodes
from canvas_daemon.surfaces.canvas.style import Style
from canvas_daemon.vault import layout
from canvas_daemon.vault.writing import ReviewsFolder

_START_HERE = Key("start_here", str)


_WIDTH = 380
_GAP = 60

_INTRODUCTION = msg(
    "# Start here\nStudy on your own canvases. Colour says how well you knew a card, "
    "and each card comes back in this folder shortly before you would forget it.\n\n"
    "Nothing on this canvas counts, and your own files are never changed."
)
# Each with its example.
_STEPS = (
    (
        msg(
            "### 1. Choose a canvas\nA canvas is studied when its path matches {include}, or a "
            "text node on it has the tag `#study`. Colours anywhere else are decoration."
        ),
        msg("`#study`"),
    ),
    (
        msg(
            "### 2. Make cards\nColour any node. Or give it a back: put `?` on a line between "
            "front and back, write `front :: back`, or join a yellow node to it."
        ),
        msg("What do mitochondria make?\n\n?\n\nATP"),
    ),
    (
        msg(
            "### 3. Review\nNew canvases arrive in this folder each day. Type under the "
            "question and your answer is graded, or colour it yourself. Your colour always "
            "wins."
        ),
        msg("They make ATP"),
    ),
)


def furnish(meta: Meta, folder: ReviewsFolder, config: Config) -> None:
    """The inbox, and `Start here.canvas` once: a learner who deletes it has read it."""
    folder.clean_up()
    folder.make_folder(layout.INBOX)
    written, (data, wanted) = meta.get(_START_HERE), _bytes_and_meaning(config)
    if written is None:
        folder.create(layout.START_HERE, data)
    elif written != wanted and folder.meaning_of(layout.START_HERE) == written:
        folder.replace(layout.START_HERE, data)
    if written != wanted:
        meta.set(_START_HERE, wanted)


@lru_cache(maxsize=1)
def _bytes_and_meaning(config: Config) -> tuple[bytes, str]:
    data = dump_canvas(start_here(config))
    return data, meaning(parse_canvas(data))


def start_here(config: Config) -> Canvas:
    style = Style.of(config)
    render = style.words.render
    include = ", ".join(f"`{pattern}`" for pattern in config.study.include) or "`study.include`"
    steps = [(render(text.given(include=include)), render(example)) for text, example in _STEPS]
    nodes = list(legend_nodes(render(_INTRODUCTION), style, 3 * _WIDTH + 2 * _GAP))
    top = max(node.y + node.height for node in nodes) + _GAP
    height = max(height_for(text, _WIDTH) for text, _ in steps)
    example_size = _WIDTH, max(height_for(example, _WIDTH) for _, example in steps)
    colours = ("", style.colours.get(Rating.GOOD, ""), YELLOW)
    for index, ((text, example), colour) in enumerate(zip(steps, colours, strict=True)):
        x, below = index * (_WIDTH + _GAP), top + height + GRID
        nodes.append(Node(f"step_{index}", "text", x, top, _WIDTH, height, text=text))
        nodes.append(Node(f"example_{index}", "text", x, below, *example_size, colour, example))
    edges = (
        Edge(f"next_{one}", f"step_{one}", f"step_{other}", "right", "left")
        for one, other in pairwise(range(len(steps)))
    )
    return Canvas(tuple(nodes), tuple(edges))
