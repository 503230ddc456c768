"""Requests to stop or to reload, honoured whatever the loop is doing."""

import logging
import os
import signal
import socket
import threading
import time
from collections.abc import Callable

log = logging.getLogger(__name__)

# Far longer than a write takes. Together they are inside the two seconds that stopping may take.
_GRACE_SECONDS = 1
_TIDY_SECONDS = 0.5

_STOP = (signal.SIGTERM, signal.SIGINT)
_RELOAD = (signal.SIGHUP,) if hasattr(signal, "SIGHUP") else ()


class Signals:
    """Python runs a handler only when the main thread is free, so a thread listens instead."""

    def __init__(
        self, wake: Callable[[], None], on_stop: Callable[[], None], on_overdue: Callable[[], None]
    ) -> None:
        self.stopping = False
        self._reload = threading.Event()
        self._wake, self._on_stop, self._on_overdue = wake, on_stop, on_overdue
        self._receiver, self._sender = socket.socketpair()
        self._sender.setblocking(False)
        signal.set_wakeup_fd(self._sender.fileno(), warn_on_full_buffer=False)
        for number in (*_STOP, *_RELOAD):
            signal.signal(number, lambda *_: None)
        threading.Thread(target=self._listen, name="signals", daemon=True).start()

    def take_reload(self) -> bool:
        if asked := self._reload.is_set():
            self._reload.clear()
        return asked

    def _listen(self) -> None:
        while (number := self._receiver.recv(1)[0]) not in _STOP:
            if number in _RELOAD:
                self._reload.set()
                self._wake()
        self.stopping = True
        self._wake()
        self._on_stop()
        time.sleep(_GRACE_SECONDS)
        tidying = threading.Thread(target=self._on_overdue, daemon=True)
        tidying.start()
        tidying.join(_TIDY_SECONDS)
        # As safe as a crash: SQLite rolls back, files are renamed into place whole, locks are
        # the kernel's, and a worker ends with its parent.
        log.info("Stopped with work in hand. The next start takes it up again.")
        os._exit(0)
