"""Requests to stop or to reload, honoured whatever the loop is doing."""

import logging
import os
import signal
import socket
import threading
import time
from collections.abc import Callable

log = logging.getLogger(__name__)

# Far longer than a write takes, and inside the two seconds that stopping may take.
_GRACE_SECONDS = 1.25
_RELOAD = getattr(signal, "SIGHUP", None)


class Signals:
    """Python runs a handler only when the main thread is free, so a thread listens instead."""

    def __init__(self, wake: Callable[[], None], on_stop: Callable[[], None]) -> None:
        self.stopping = False
        self._reload = threading.Event()
        self._wake, self._on_stop = wake, on_stop
        self._receiver, self._sender = socket.socketpair()
        self._sender.setblocking(False)
        signal.set_wakeup_fd(self._sender.fileno(), warn_on_full_buffer=False)
        for number in filter(None, (signal.SIGTERM, signal.SIGINT, _RELOAD)):
            signal.signal(number, lambda *_: None)
        threading.Thread(target=self._listen, name="signals", daemon=True).start()

    def take_reload(self) -> bool:
        if asked := self._reload.is_set():
            self._reload.clear()
        return asked

    def _listen(self) -> None:
        while self._receiver.recv(1)[0] == _RELOAD:
            self._reload.set()
            self._wake()
        self.stopping = True
        self._wake()
        self._on_stop()
        time.sleep(_GRACE_SECONDS)
        # As safe as a crash: SQLite rolls back, files are renamed into place whole, locks are
        # the kernel's, and workers end with their parent.
        log.info("Stopped in the middle of a pass. The next start takes it up again.")
        os._exit(0)
