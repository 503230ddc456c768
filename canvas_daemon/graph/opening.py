"""Opening a vault's graph for one task."""

from collections.abc import Iterator
from contextlib import AbstractAsyncContextManager, contextmanager

from filelock import FileLock, Timeout

from canvas_daemon.errors import ProblemError
from canvas_daemon.graph.embedded import open_embedded
from canvas_daemon.graph.engine import Engine
from canvas_daemon.graph.neo4j_engine import open_neo4j
from canvas_daemon.graph.target import GraphTarget

_LOCK_SECONDS = 300  # Longer than a rebuild.


@contextmanager
def locked(target: GraphTarget) -> Iterator[None]:
    """Ladybug takes one process at a time, and so does a sync on either engine."""
    try:
        target.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(target.folder / "lock", _LOCK_SECONDS):
            yield
    except Timeout:
        raise ProblemError(
            "Another canvas-daemon has been using the graph in {folder} for minutes.",
            "Try again when it has finished.",
            folder=target.folder,
        ) from None
    except OSError as error:
        raise ProblemError(
            "Cannot use the graph's folder {folder}: {cause}.",
            "Check that it is a folder that you may write to, on a disk with free space.",
            folder=target.folder,
            cause=error,
        ) from None


def opened(target: GraphTarget) -> AbstractAsyncContextManager[Engine]:
    return open_neo4j(target) if target.settings.backend == "neo4j" else open_embedded(target)
