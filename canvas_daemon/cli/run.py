"""`run`."""

import logging

import click

from canvas_daemon.cli.options import with_flags
from canvas_daemon.daemon.loop import serve
from canvas_daemon.operations.setup import Flags


@click.command()
@with_flags
def run(flags: Flags) -> None:
    """Watch the vault and publish reviews, until stopped."""
    logging.getLogger("canvas_daemon").setLevel(logging.INFO)
    serve(flags)
