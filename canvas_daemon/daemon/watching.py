"""File events from watchdog, turned into hints."""

import os
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from canvas_daemon.daemon.hints import Hints
from canvas_daemon.errors import ProblemError
from canvas_daemon.vault import layout
from canvas_daemon.vault.scanning import is_hidden

# Leaving out opens and closes keeps our own reads from waking us.
_EVENTS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileAttribEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
    events.EventsLostEvent,
]
_OURS_ALONE = (layout.FEEDBACK, layout.BACKUP, layout.MAPS)


class _Handler(events.FileSystemEventHandler):
    """Only filters and enqueues: a handler that raises kills the observer."""

    def __init__(self, root: Path, hints: Hints) -> None:
        self._prefix = str(root).rstrip(os.sep) + os.sep
        self._hints = hints

    def dispatch(self, event: events.FileSystemEvent) -> None:
        for path in map(os.fsdecode, filter(None, (event.src_path, event.dest_path))):
            relative = path.removeprefix(self._prefix) if path.startswith(self._prefix) else ""
            posix = relative.replace(os.sep, "/")
            if is_hidden(relative) or any(layout.is_inside(posix, f) for f in _OURS_ALONE):
                continue
            # A folder that moves away gives no events for the files in it.
            if event.is_directory or not relative:
                self._hints.look_everywhere()
            else:
                self._hints.look_at(posix)


class Watcher:
    def __init__(self, root: Path, hints: Hints) -> None:
        self._root = root
        self._hints = hints
        self._observer: BaseObserver | None = None
        self._watched: tuple[int, int] | None = None
        self.problem: ProblemError | None = None
        """Set while there are no events, so that the vault has to be polled."""

    def keep_watching(self) -> bool:
        """Start, or start again if the vault was replaced or remounted. True if it had to."""
        try:
            status = self._root.stat()
        except OSError:
            self.stop()
            return False
        root = (status.st_dev, status.st_ino)
        observer = self._observer
        if observer and root == self._watched and all(e.is_alive() for e in observer.emitters):
            return False
        self.stop()
        observer = Observer()
        try:
            observer.schedule(
                _Handler(self._root, self._hints), self._root, recursive=True, event_filter=_EVENTS
            )
            observer.start()
        except OSError as error:
            self.problem = ProblemError(
                f"The vault cannot be watched ({error.strerror}), so it is polled instead.",
                "On Linux, raise the limits: sudo sysctl fs.inotify.max_user_watches=524288 "
                "fs.inotify.max_user_instances=512",
            )
        else:
            self._observer, self._watched, self.problem = observer, root, None
        return True

    def stop(self) -> None:
        if self._observer:
            self._observer.stop()
            self._observer.join()
        self._observer = None
