"""`token`."""

import click

from canvas_daemon.api.token import api_token
from canvas_daemon.cli.options import json_option, with_workspace
from canvas_daemon.cli.output import print_result
from canvas_daemon.workspace.workspace import Workspace


@click.command()
@with_workspace
@json_option
def token(workspace: Workspace, as_json: bool) -> None:
    """Show the bearer token of the HTTP API."""
    settings, secret = workspace.setup.config.api, api_token(workspace.setup.state)
    if not settings.enabled:
        click.echo("The API is off. Set `api.enabled: true` in config.yaml.", err=True)
    print_result({"token": secret, "url": settings.url}, secret, as_json)
