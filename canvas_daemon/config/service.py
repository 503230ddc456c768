"""Settings for the running daemon: its HTTP API and its notifications."""

from typing import Annotated

from msgspec import Meta

from canvas_daemon.config.types import Section, Switch, Text


class Api(Section, frozen=True):
    enabled: Switch = False
    host: Text = "127.0.0.1"
    port: Annotated[int, Meta(ge=1, le=65535, description="a port from 1 to 65535")] = 8733


class Notifications(Section, frozen=True):
    enabled: Switch = False
