"""Keeping the HTTP API as the settings want it. FastAPI is imported only once it is on."""

import logging
import socket
from collections.abc import Callable
from typing import TYPE_CHECKING

from canvas_daemon.api.token import api_token
from canvas_daemon.config.schema import Api
from canvas_daemon.errors import ProblemError
from canvas_daemon.workspace.setup import Setup

if TYPE_CHECKING:
    from canvas_daemon.api.server import Server

log = logging.getLogger(__name__)

_BACKLOG = 512


class ApiHost:
    def __init__(self, current_setup: Callable[[], Setup], on_write: Callable[[], None]) -> None:
        self._current_setup, self._on_write = current_setup, on_write
        self._server: Server | None = None
        self._served: Api | None = None
        self.problem: ProblemError | None = None

    def follow(self) -> None:
        """Start, stop or move it. A port that was busy is tried again."""
        setup = self._current_setup()
        wanted = setup.config.api
        if self._server and self._served == wanted and self._server.is_alive():
            return
        self.stop()
        try:
            if wanted.enabled:
                api_token(setup.state)
                listener = listen(wanted)
                from canvas_daemon.api.app import build_app
                from canvas_daemon.api.server import Server

                self._server = Server(build_app(self._current_setup, self._on_write), listener)
                self._served = wanted
                log.info("The API is at %s.", wanted.url)
            self.problem = None
        except ProblemError as problem:
            self.problem = problem

    def stop(self) -> None:
        if self._server:
            self._server.stop()
        self._server = None


def listen(settings: Api) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family, backlog=_BACKLOG)
    except OSError as error:
        # `create_server` adds the address to the system's own words.
        cause = OSError(error.errno, (error.strerror or str(error)).partition(" (")[0])
        raise ProblemError(
            "The API cannot listen at {url} ({cause}).",
            "Free that port or change `api.port`. Reviews go on meanwhile.",
            url=settings.url,
            cause=cause,
        ) from error
