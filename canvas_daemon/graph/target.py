"""Which graph to use, and what it answers. Cheap to import: Graphiti is not loaded here."""

from dataclasses import dataclass
from hashlib import sha1
from pathlib import Path
from typing import Literal, TypeAlias
from uuid import NAMESPACE_URL

from canvas_daemon.config.schema import Graph

Relation: TypeAlias = Literal["prerequisite", "neighbour", "similar"]

_NAMESPACE = NAMESPACE_URL.bytes


@dataclass(frozen=True)
class GraphTarget:
    settings: Graph
    folder: Path
    group_id: str
    """The vault's id, in letters and digits. It keeps vaults apart on a shared server."""

    def uuid(self, kind: str, name: str) -> str:
        """The UUID of a `card`, `fact`, `group` or `note`. This rule is a stored format."""
        # `uuid5(NAMESPACE_URL, url)` at a quarter of the cost, which a rebuild feels.
        url = f"canvas-daemon:{self.group_id}/{kind}/{name}"
        h = sha1(_NAMESPACE + url.encode(), usedforsecurity=False).hexdigest()
        return f"{h[:8]}-{h[8:12]}-5{h[13:16]}-{'89ab'[int(h[16], 16) % 4]}{h[17:20]}-{h[20:32]}"


@dataclass(frozen=True)
class Neighbour:
    """`card` is a prerequisite of, a neighbour of, or similar to the card `of`."""

    card: str
    of: str
    relation: Relation
