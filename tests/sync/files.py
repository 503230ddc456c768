"""Canvases as the simulation sees them: each node remembers which acts gave it its marks."""

import json
from dataclasses import dataclass, field, replace
from functools import cached_property

from tests.desk import YELLOW

RATING = {"1": 1, "2": 2, "4": 3, "6": 4}
_COLOUR_NAMES = {"": "none", "1": "red", "2": "orange", "3": "yellow", "4": "green", "6": "purple"}


@dataclass(eq=False)
class Node:
    fields: dict
    card: str | None = None
    """None for the parts of a review canvas that nobody answers in."""
    acts: tuple = ()
    before: "Node | None" = None
    restored: tuple = ()
    """The acts of the older node that this one was put back to."""
    seen: bool = False
    """It has been on the desktop's disk during a pass."""

    def changed(self, acts=None, **fields):
        fields = {key: value for key, value in (self.fields | fields).items() if value is not None}
        if acts is None:
            return Node(fields, self.card, self.acts, self, self.restored)
        return Node(fields, self.card, acts, self)

    def put_back(self, earlier, acts=()):
        return Node(earlier.fields, self.card, acts, self, earlier.acts + earlier.restored)

    @property
    def offer(self):
        return self.fields["id"][2:] if self.fields["id"].startswith("a_") else None

    @property
    def colour(self):
        return self.fields.get("color", "")

    @property
    def marks(self):
        return self.colour, self.fields["text"] if self.offer else ""

    @property
    def is_unanswered(self):
        return self.marks == (YELLOW, "")

    @cached_property
    def line(self):
        return json.dumps(self.fields, separators=(",", ":"))

    def __str__(self):
        colour, text = self.marks
        return repr(text) if text else _COLOUR_NAMES[colour]


@dataclass(eq=False, frozen=True)
class Version:
    nodes: dict[str, Node]
    """By card on a study canvas, and by node id on a review canvas."""
    mtime: int
    edges: list = field(default_factory=list)
    copy_of: str | None = None

    def with_nodes(self, nodes, mtime):
        return replace(self, nodes=self.nodes | nodes, mtime=mtime)

    def stamped(self, mtime):
        return replace(self, mtime=mtime)

    @cached_property
    def data(self):
        """As Obsidian writes it, with a line for each node."""
        lines = ",\n\t\t".join(node.line for node in self.nodes.values())
        return (
            f'{{\n\t"nodes":[\n\t\t{lines}\n\t],\n\t"edges":{json.dumps(self.edges)}\n}}'.encode()
        )
