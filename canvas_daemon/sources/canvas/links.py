"""The learner's structure on a canvas: edges, groups and wikilinks."""

import re
from collections.abc import Container, Iterator, Sequence
from pathlib import PurePosixPath

from canvas_daemon.formats import markdown
from canvas_daemon.formats.canvas.model import Canvas, Node
from canvas_daemon.sources.canvas.faces import is_note
from canvas_daemon.study.facts import Link

_ATTACHMENT = re.compile(r"\.(?:avif|bmp|gif|jpe?g|m4a|mp[34]|ogg|pdf|png|svg|wav|web[mp])$", re.I)


def links_on(canvas: Canvas, anchors: Container[str]) -> Iterator[Link]:
    """By node id, for the nodes that may hold cards."""
    groups = [node for node in canvas.nodes if node.type == "group"]
    for node in canvas.nodes:
        if node.id in anchors:
            yield from _from_node(node.id, node, groups)
    for edge in canvas.edges:
        yield Link(edge.arrow[0], "edge", edge.arrow[1], edge.label)


def _from_node(card: str, node: Node, groups: Sequence[Node]) -> Iterator[Link]:
    for group in groups:
        if group.contains(node):
            yield Link(card, "group", group.id, group.label)
    if is_note(node.file):
        name = _note_name(node.file)
        yield Link(card, "shows", name.casefold(), name)
    for link in markdown.links(node.text) if "[[" in node.text else ():
        name = _note_name(link.target.partition("#")[0])
        is_mention = link.kind == "wikilink" and "\n" not in link.target + link.label
        if is_mention and name and not _ATTACHMENT.search(name):
            yield Link(card, "mentions", name.casefold(), name)


def _note_name(target: str) -> str:
    name = PurePosixPath(target.strip().rstrip("\\")).name
    return name[:-3] if is_note(name) else name
