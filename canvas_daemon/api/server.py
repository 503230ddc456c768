"""uvicorn on a thread of its own."""

import asyncio
import socket
import threading
from concurrent.futures import Future

import uvicorn
from starlette.types import ASGIApp

_DRAIN_SECONDS = 0.5
# Longer than clients keep an idle connection, or one is closed just as it is used again.
_KEEP_ALIVE_SECONDS = 120


class _Uvicorn(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, stop: Future[None]) -> None:
        super().__init__(config)
        self._stop = stop

    async def main_loop(self) -> None:
        # uvicorn's own wakes ten times a second, which is more than the whole idle budget.
        await asyncio.wrap_future(self._stop)


class Server:
    def __init__(self, app: ASGIApp, listener: socket.socket) -> None:
        # No access log: an address names a node, and the daemon logs each review itself.
        config = uvicorn.Config(
            app,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        )
        # asyncio leaves this off for a socket that it is handed, which adds 40 ms to each answer.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._stop: Future[None] = Future()
        self._listener = listener
        self._thread = threading.Thread(
            target=_Uvicorn(config, self._stop).run, args=([listener],), name="api", daemon=True
        )
        self._thread.start()

    def is_alive(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        """Frees the port. A request that is still at work is left to finish."""
        if not self._stop.done():
            self._stop.set_result(None)
        self._thread.join(_DRAIN_SECONDS)
        if not self._thread.is_alive():
            self._listener.close()
