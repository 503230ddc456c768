"""Where to look next, gathered from other threads, and the loop's one place to sleep."""

import queue
import time
from typing import NamedTuple

# Long enough for a truncate and its write to arrive together; short next to a person's glance.
_QUIET_SECONDS = 0.04
# A sync tool that never pauses must not hold a review back.
_CEILING_SECONDS = 0.2


class Woken(NamedTuple):
    paths: set[str]
    everything: bool


class Hints:
    """Safe to call from any thread, and from a signal handler."""

    def __init__(self) -> None:
        self._queue: queue.SimpleQueue[str | bool] = queue.SimpleQueue()

    def look_at(self, path: str) -> None:
        self._queue.put(path)

    def look_everywhere(self) -> None:
        self._queue.put(True)

    def wake(self) -> None:
        self._queue.put(False)

    def wait(self, seconds: float) -> Woken | None:
        """None if the time ran out with nothing to do."""
        hints: set[str | bool] = set()
        try:
            hints.add(self._queue.get(timeout=max(0, seconds)))
            ceiling = time.monotonic() + _CEILING_SECONDS
            while (left := ceiling - time.monotonic()) > 0:
                hints.add(self._queue.get(timeout=min(left, _QUIET_SECONDS)))
        except queue.Empty:
            pass
        paths = {hint for hint in hints if isinstance(hint, str)}
        return Woken(paths, everything=True in hints) if hints else None
