"""Settings for the running daemon: its HTTP API and its notifications."""

from typing import Annotated

from msgspec import Meta

from canvas_daemon.config.types import Section, Switch, must_be

_Origin = Annotated[str, Meta(pattern=r"^[a-z][a-z0-9+.-]*://[^\s/*]+$")]


class Api(Section, frozen=True):
    enabled: Switch = False
    # Plain HTTP would show the token, and the cards, to the network.
    host: Annotated[
        str,
        Meta(
            pattern=r"^(127(\.\d{1,3}){3}|localhost|::1)$",
            extra=must_be('a loopback address: 127.0.0.1, localhost or "::1"'),
        ),
    ] = "127.0.0.1"
    port: Annotated[int, Meta(ge=1, le=65535, extra=must_be("a port from 1 to 65535"))] = 8733
    cors_origins: Annotated[
        tuple[_Origin, ...], Meta(extra=must_be('a list of origins, like ["app://obsidian.md"]'))
    ] = ()

    @property
    def url(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"http://{host}:{self.port}"


class Notifications(Section, frozen=True):
    enabled: Switch = False
