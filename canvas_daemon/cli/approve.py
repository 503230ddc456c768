"""`approve`."""

from typing import Literal

import click
from msgspec.structs import asdict

from canvas_daemon.cli.options import json_option, with_flags
from canvas_daemon.cli.output import plural, print_json, print_result, say
from canvas_daemon.config.destinations import destinations_of
from canvas_daemon.vault.scanning import require_vault
from canvas_daemon.workspace.setup import Flags, find_setup, setup_despite_config


@click.command()
@click.option("--yes", is_flag=True, help="Approve all that is waiting, without asking.")
@click.option("--withdraw", is_flag=True, help="Withdraw every approval for this vault.")
@click.option("--grader", type=click.Choice(["model", "llm"]), help="As for `grade --grader`.")
@with_flags
@json_option
def approve(
    flags: Flags, yes: bool, withdraw: bool, grader: Literal["model", "llm"] | None, as_json: bool
) -> None:
    """Show what the vault's config would send where, and allow it on this machine.

    With --json nothing is asked, and nothing is approved without --yes.
    """
    if yes and withdraw:
        raise click.UsageError("Give --yes or --withdraw, not both.")
    if withdraw:
        approvals = setup_despite_config(flags).approvals
        given = approvals.given()
        approvals.withdraw()
        print_result({"withdrawn": given}, f"Withdrew {plural(len(given), 'approval')}.", as_json)
        return
    setup = find_setup(flags).with_grader(grader)
    require_vault(setup.vault)
    rows = []
    for each in destinations_of(setup.shared_config or setup.config):
        is_approved = each not in setup.unapproved
        if not as_json:
            say(str(each.request()))
        if not is_approved and (yes or (not as_json and click.confirm("Approve this?"))):
            setup.approvals.give([each])  # As it was shown, whatever the file says by now.
            is_approved = True
        if not as_json:
            say("Approved.\n" if is_approved else "Not approved.\n")
        rows.append(asdict(each) | {"what": str(each.request()), "approved": is_approved})
    if as_json:
        print_json({"destinations": rows})
    elif not setup.shared_config:
        say(f"{setup.config_file} is outside the vault, so it needs no approval.")
    elif not rows:
        say("These settings send nothing anywhere, so there is nothing to approve.")
