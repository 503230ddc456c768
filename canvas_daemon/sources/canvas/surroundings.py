"""What a canvas's edges add to its cards: context for those with no back, and questions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from canvas_daemon.formats.canvas.model import Canvas, Edge
from canvas_daemon.sources.canvas.faces import Faces
from canvas_daemon.study.facts import Adjacent, Face

_MOST_ADJACENT = 8
_LONGEST_NAME = 200


def _joined(canvas: Canvas, faces: Mapping[str, Faces]) -> Iterator[tuple[Edge, str, str]]:
    """Each edge between two nodes that have something to show, with their fronts."""
    for edge in sorted(canvas.edges, key=lambda edge: edge.id):
        tail, head = (faces[end].by_part if end in faces else {} for end in edge.arrow)
        if tail and head and edge.from_node != edge.to_node:
            yield edge, next(iter(tail.values())).front, next(iter(head.values())).front


def adjacent_to(canvas: Canvas, faces: Mapping[str, Faces]) -> dict[str, tuple[Adjacent, ...]]:
    adjacent = defaultdict(list)
    for edge, tail_front, head_front in _joined(canvas, faces):
        tail, head = edge.arrow
        adjacent[head].append(Adjacent(tail_front[:_LONGEST_NAME], edge.label, points_here=True))
        adjacent[tail].append(Adjacent(head_front[:_LONGEST_NAME], edge.label, points_here=False))
    return {node: tuple(each[:_MOST_ADJACENT]) for node, each in adjacent.items()}


def edge_questions(canvas: Canvas, faces: Mapping[str, Faces]) -> dict[str, Face]:
    """By edge id: from the tail and the label, recall the head."""
    return {
        edge.id: Face(f"{tail}\n\n→ {edge.label.strip()} → ?", head)
        for edge, tail, head in _joined(canvas, faces)
        if edge.id and edge.label.strip()
    }
