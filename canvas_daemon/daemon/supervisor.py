"""Telling systemd how the daemon is, as sd_notify(3) describes. Elsewhere this does nothing."""

import math
import os
import socket
import time
from contextlib import suppress


class Supervisor:
    def __init__(self) -> None:
        # Taken out of the environment, so that no worker speaks for the daemon.
        address = os.environ.pop("NOTIFY_SOCKET", "")
        microseconds = os.environ.pop("WATCHDOG_USEC", "")
        watched = os.environ.pop("WATCHDOG_PID", str(os.getpid())) == str(os.getpid())
        self._address = "\0" + address[1:] if address.startswith("@") else address
        patience = int(microseconds) / 1e6 if microseconds.isdecimal() and watched else 0
        self._ping_every = min(patience / 3, 30) or math.inf
        self.next_ping = 0 if patience else math.inf
        """On the monotonic clock."""
        self._status = ""

    def ready(self) -> None:
        self._send("READY=1")

    def stopping(self) -> None:
        self._send("STOPPING=1")

    def status(self, line: str) -> None:
        if line != self._status:
            self._status = line
            self._send("STATUS=" + " ".join(line.split()))

    def ping(self) -> None:
        """For the loop alone to call, so that a loop that hangs is noticed."""
        if time.monotonic() >= self.next_ping:
            self.next_ping = time.monotonic() + self._ping_every
            self._send("WATCHDOG=1")

    def _send(self, message: str) -> None:
        if self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
                sender.settimeout(0.25)
                sender.sendto(message.encode(errors="replace"), self._address)
