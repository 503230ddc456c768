"""Which graph to use, and what it answers. Cheap to import: Graphiti is not loaded here."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias
from uuid import NAMESPACE_URL, uuid5

from canvas_daemon.config.graph import Graph

Relation: TypeAlias = Literal["prerequisite", "neighbour", "similar"]


@dataclass(frozen=True)
class GraphTarget:
    settings: Graph
    folder: Path
    group_id: str
    """The vault's id, in letters and digits. It keeps vaults apart on a shared server."""

    def uuid(self, kind: str, name: str) -> str:
        """The UUID of a `card`, `fact`, `group` or `note`. This rule is a stored format."""
        return str(uuid5(NAMESPACE_URL, f"canvas-daemon:{self.group_id}/{kind}/{name}"))


@dataclass(frozen=True)
class Applied:
    """The last journal entry that the graph holds. `Applied(0, "")` is an empty graph."""

    seq: int
    id: str


@dataclass(frozen=True)
class Neighbour:
    """`card` is a prerequisite of, a neighbour of, or similar to the card `of`."""

    card: str
    of: str
    relation: Relation
