"""A memory map: a study canvas with each card coloured by how likely it is to be recalled."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from enum import IntEnum
from pathlib import PurePosixPath

from msgspec.structs import replace

from canvas_daemon.formats import markdown
from canvas_daemon.formats.canvas.model import CYAN, Canvas, Edge, Node
from canvas_daemon.formats.canvas.sizing import GRID, height_for
from canvas_daemon.locales import msg, words_in
from canvas_daemon.study.cards import Card, Memory
from canvas_daemon.study.ids import digest
from canvas_daemon.study.ratings import Rating


class Band(IntEnum):
    """A node with several cards shows the last of their bands. Few, so that maps seldom change."""

    SUSPENDED = 0
    FRESH = 1
    FIRM = 2
    FADING = 3
    FAINT = 4
    UNRATED = 5
    LOST = 6


_FLOORS = {Band.FRESH: 0.95, Band.FIRM: 0.9, Band.FADING: 0.8, Band.FAINT: 0.7, Band.LOST: 0.0}
# In the legend's order. None of them is a rating colour by default.
_SWATCHES = {
    Band.FRESH: ("#1f9d6b", msg("95% or more")),
    Band.FIRM: ("#74bd3a", msg("90 to 95%")),
    Band.FADING: ("#e6c02e", msg("80 to 90%")),
    Band.FAINT: ("#ee8330", msg("70 to 80%")),
    Band.LOST: ("#e0445a", msg("Lower, or missed")),
    Band.UNRATED: ("#8b87a8", msg("Not rated yet")),
    Band.SUSPENDED: (CYAN, msg("Suspended")),
}
_COLOURS = {band: colour for band, (colour, _) in _SWATCHES.items()}
_NARROWEST_SWATCH, _WIDEST_SWATCH = 220, 380
_SWATCH_HEIGHT = 120
_CLEARANCE = 120  # Room for the labels above groups and file nodes, and for edges that arch.
_SEAL = "map_seal_"
_LINK_TARGET = re.compile(r"(?<=\[\[)[^\[\]|\n]*+|(?<=\]\()[^()\n]*+")


def band_of(card: Card, recall: Callable[[Memory], float]) -> Band:
    if card.suspended:
        return Band.SUSPENDED
    if card.memory is None:
        return Band.UNRATED
    # FSRS gives 100% on the day of any review, which would paint a miss as the best card there.
    if card.memory.last_rating == Rating.AGAIN:
        return Band.LOST
    chance = recall(card.memory)
    return next(band for band, floor in _FLOORS.items() if chance >= floor)


def memory_map(path: str, source: Canvas, bands: Mapping[str, list[Band]], language: str) -> Canvas:
    """`bands` has those of each node's cards, by node id."""
    nodes = {node.id: _copy(node, bands.get(node.id)) for node in source.nodes}
    edges = tuple(
        _joining(edge, nodes[edge.from_node], nodes[edge.to_node]) for edge in source.edges
    )
    left = min((node.x for node in nodes.values()), default=0)
    right = max((node.x + node.width for node in nodes.values()), default=0)
    top = min((node.y for node in nodes.values()), default=0)
    counts = Counter(band for each in bands.values() for band in each)
    legend = _legend(path, counts, language, left, right, top - _CLEARANCE)
    title, *rest = map(_as_read_back, (*legend, *nodes.values()))
    seal = _seal(path, Canvas((title, *rest), edges))
    return Canvas((replace(title, id=seal), *rest), edges)


def is_unedited(path: str, found: Canvas) -> bool:
    """Whether this is the map of `path` as drawn. It tells by itself, even after a restore."""
    seal = _seal(path, found)
    return any(node.id == seal for node in found.nodes)


def _seal(path: str, canvas: Canvas) -> str:
    """A stored format: changing it makes every map that exists look edited.

    It leaves out what Obsidian rewrites by itself: the order of things, and where links point.
    """
    nodes = (
        digest(
            _SEAL if node.id.startswith(_SEAL) else node.id,
            *(node.x, node.y, node.width, node.height, node.colour),
            *(_LINK_TARGET.sub("", node.text), node.url, node.label),
        )
        for node in canvas.nodes
    )
    edges = (
        digest(
            *(edge.from_node, edge.from_side, edge.from_end),
            *(edge.to_node, edge.to_side, edge.to_end, edge.label, edge.colour),
        )
        for edge in canvas.edges
    )
    return _SEAL + digest(path, *sorted(nodes), *sorted(edges))


def _copy(node: Node, bands: list[Band] | None) -> Node:
    """Under an id of its own, so that it is never taken for the learner's node."""
    return replace(
        node,
        id="map_" + digest(node.id),
        colour=_COLOURS[max(bands)] if bands else "",
        text=node.text if node.type == "text" else "",
    )


def _as_read_back(node: Node) -> Node:
    """So that a map means the same before it is written and after."""
    x, y, width, height = (float(round(n)) for n in (node.x, node.y, node.width, node.height))
    return replace(node, x=x, y=y, width=width, height=height, generated=True)


def _joining(edge: Edge, start: Node, end: Node) -> Edge:
    """With both sides named: left for Obsidian to fill in, they would look like an edit."""
    across = end.x + end.width / 2 - start.x - start.width / 2
    down = end.y + end.height / 2 - start.y - start.height / 2
    if abs(across) > abs(down):
        sides = ("right", "left") if across > 0 else ("left", "right")
    else:
        sides = ("bottom", "top") if down > 0 else ("top", "bottom")
    return Edge(
        id="map_" + digest(edge.id, start.id, end.id),
        from_node=start.id,
        to_node=end.id,
        from_side=edge.from_side or sides[0],
        to_side=edge.to_side or sides[1],
        from_end=edge.from_end or "none",
        to_end=edge.to_end or "arrow",
        label=edge.label,
    )


def _legend(
    path: str, counts: Counter[Band], language: str, left: float, right: float, bottom: float
) -> Iterator[Node]:
    words = words_in(language)
    labels = {
        band: f"**{words.render(name)}**\n\n{words.cards(counts[band])}"
        for band, (_, name) in _SWATCHES.items()
        if band in _FLOORS or counts[band]
    }
    fitting = (right - left + GRID) // len(labels) - GRID
    swatch_width = min(max(fitting, _NARROWEST_SWATCH), _WIDEST_SWATCH)
    step = swatch_width + GRID
    width = step * len(labels) - GRID
    text = words.gettext(
        "# Memory map\nHow likely you are to recall each card of {canvas} today. Nothing "
        "here is a rating.\n\nIf you edit this map, it is kept as you left it. Delete it to "
        "get a new one.",
        canvas=markdown.link_to(path, PurePosixPath(path).stem),
    )
    height = height_for(text, width)
    y = bottom - _SWATCH_HEIGHT
    yield Node(_SEAL, "text", left, y - GRID - height, width, height, text=text)
    for column, (band, label) in enumerate(labels.items()):
        box = left + column * step, y, swatch_width, _SWATCH_HEIGHT
        yield Node(f"map_{band.name.lower()}", "text", *box, _COLOURS[band], label)
