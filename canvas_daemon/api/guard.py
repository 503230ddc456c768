"""What a request must pass before any of it is parsed."""

import re
import secrets
from collections.abc import Callable

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from canvas_daemon.api.refusals import refusal
from canvas_daemon.api.token import api_token
from canvas_daemon.errors import ProblemError
from canvas_daemon.workspace.setup import Setup

MAX_BODY_BYTES = 16 * 1024

_OPEN_PATHS = ("/health", "/docs", "/openapi.json")
# Any other name is a web page that has pointed its own domain at this machine.
_LOOPBACK_HOST = re.compile(r"(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?", re.IGNORECASE)


class Guard:
    def __init__(self, app: ASGIApp, current_setup: Callable[[], Setup]) -> None:
        self._app = app
        self._current_setup = current_setup

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if refused := self._refuse(scope):
            return await refused(scope, receive, send)
        body, more = b"", True
        while more:
            message = await receive()
            if message["type"] == "http.disconnect":
                return None
            body, more = body + message.get("body", b""), message.get("more_body", False)
            if len(body) > MAX_BODY_BYTES:
                what = f"The body is over {MAX_BODY_BYTES} bytes."
                too_big = refusal(413, what, "Send one review at a time.", "body")
                return await too_big(scope, receive, send)
        unread = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, replay, send)

    def _refuse(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        if not _LOOPBACK_HOST.fullmatch(headers.get("host", "")):
            what = "The Host header does not name this machine."
            return refusal(400, what, "Use 127.0.0.1 or localhost.", "Host")
        if scope["path"] in _OPEN_PATHS:
            return None
        try:
            token = api_token(self._current_setup().state)
        except ProblemError as problem:
            return refusal(503, "The token cannot be checked.", problem.remedy)
        scheme, _, given = headers.get("authorization", "").partition(" ")
        matches = secrets.compare_digest(given.strip().encode(), token.encode())
        if matches and scheme.lower() == "bearer":
            return None
        return refusal(
            401,
            "The bearer token is missing or wrong.",
            "Send `Authorization: Bearer TOKEN`. `canvas-daemon token` shows it.",
            "Authorization",
            {"WWW-Authenticate": "Bearer"},
        )
