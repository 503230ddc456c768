"""Which groups a node is in, without trying every node against every group."""

from collections.abc import Iterator, Sequence

from canvas_daemon.formats.canvas.model import Node

_FEW = 8


class Groups:
    """A tree of boxes, each of which bounds half of its parent's groups."""

    def __init__(self, groups: Sequence[Node]) -> None:
        self._left = min((each.x for each in groups), default=0)
        self._top = min((each.y for each in groups), default=0)
        self._right = max((each.x + each.width for each in groups), default=0)
        self._bottom = max((each.y + each.height for each in groups), default=0)
        self._own: Sequence[Node] = groups
        self._halves: tuple[Groups, ...] = ()
        if len(groups) > _FEW:
            xs, ys = {each.x for each in groups}, {each.y for each in groups}
            is_wide = max(xs) - min(xs) > max(ys) - min(ys)
            ordered = sorted(groups, key=lambda each: each.x if is_wide else each.y)
            middle = len(groups) // 2
            self._own, self._halves = (), (Groups(ordered[:middle]), Groups(ordered[middle:]))

    def around(self, node: Node) -> Iterator[Node]:
        if (
            self._left <= node.x
            and self._top <= node.y
            and node.x + node.width <= self._right
            and node.y + node.height <= self._bottom
        ):
            yield from (each for each in self._own if each.contains(node))
            for half in self._halves:
                yield from half.around(node)
