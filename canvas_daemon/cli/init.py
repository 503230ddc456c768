"""`init`."""

from collections.abc import Sequence
from dataclasses import replace

import click

from canvas_daemon.cli.options import json_option, with_flags
from canvas_daemon.cli.output import plural, print_json, print_table, say
from canvas_daemon.reports import preview
from canvas_daemon.vault.scanning import require_vault
from canvas_daemon.workspace.setup import Flags, find_setup, remember, write_config


@click.command()
@with_flags
@json_option
def init(flags: Flags, as_json: bool) -> None:
    """Write a commented config, and preview the cards in a vault."""
    if flags.config and not flags.config.expanduser().exists():
        setup = find_setup(replace(flags, config=None))
        setup = replace(setup, config_file=flags.config.expanduser().resolve())
    else:
        setup = find_setup(flags)
    require_vault(setup.vault)
    written = write_config(setup)
    remember(setup, flags)
    canvases = preview.preview(find_setup(flags))
    if as_json:
        print_json(
            {"vault": str(setup.vault), "config": str(setup.config_file), "canvases": canvases}
        )
        return
    say(f"{'Wrote' if written else 'Kept'} {setup.config_file}\n")
    _show(canvases)
    say("Nothing has been recorded yet. Start with `canvas-daemon run`.")


def _show(canvases: Sequence[preview.Preview]) -> None:
    studied = [each for each in canvases if each.studied]
    others = [each for each in canvases if not each.studied and each.cards]
    if studied or others:
        print_table(
            ["Canvas~", "Studied", "Cards>", "First ratings>", "~"],
            (
                (
                    each.canvas,
                    "yes" if each.studied else "no",
                    each.cards,
                    each.first_ratings,
                    each.problem,
                )
                for each in studied + others
            ),
        )
        say()
    cards, ratings = sum(e.cards for e in studied), sum(e.first_ratings for e in studied)
    say(
        f"{plural(len(studied), 'study canvas', 'study canvases')}: "
        f"{plural(cards, 'card')}, {plural(ratings, 'first rating')}."
    )
    if others or not studied:
        say("To study a canvas, move it into Study/, tag a node #study, or edit `study.include`.")
    if ratings:
        say("If its colours and yellow notes are no answers, set `study.existing_colours: ignore`.")
