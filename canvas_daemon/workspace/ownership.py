"""Only one journal may publish into a vault, or every card would be offered twice."""

import platform
from pathlib import Path

from canvas_daemon.errors import ProblemError
from canvas_daemon.locales import Message, msg
from canvas_daemon.vault import layout
from canvas_daemon.vault.about import About, about_note, read_about
from canvas_daemon.vault.git import is_stashed
from canvas_daemon.vault.writing import ReviewsFolder
from canvas_daemon.workspace.setup import Setup
from canvas_daemon.workspace.state_dir import StateDir, is_copy, machine_id


def reason_to_stand_by(setup: Setup) -> ProblemError | None:
    """Why we must stand by, if another machine or state folder serves this vault."""
    about = read_about(setup.vault)
    if about is None or about.state_id == setup.state.identify(setup.vault).state_id:
        return None
    who: Message | str = about.machine
    if about.machine_id == machine_id():
        other = StateDir(Path(about.state_dir)).identity()
        if is_copy(about, setup.vault) or not other or other.state_id != about.state_id:
            return None
        who = msg("the journal in {state_dir}", state_dir=about.state_dir)
    return ProblemError(
        "{vault} is served by {who}, so nothing is rated or published from here.",
        "To serve it from here instead, run `canvas-daemon take-over`.",
        vault=setup.vault,
        who=who,
    )


def require_ownership(setup: Setup) -> None:
    if other := reason_to_stand_by(setup):
        raise other


def claim(setup: Setup) -> None:
    identity = setup.state.identify(setup.vault)
    named = read_about(setup.vault)
    if named is None and is_stashed(setup.vault, layout.ABOUT, along_with=layout.ABOUT):
        return
    # A Mac's host name follows its network, which should not show up as a change in git.
    machine = named.machine if named and named.state_id == identity.state_id else platform.node()
    about = About(
        vault_id=identity.vault_id,
        machine=machine,
        machine_id=machine_id(),
        state_id=identity.state_id,
        vault_path=str(setup.vault),
        state_dir=str(setup.state.path),
    )
    ReviewsFolder(setup.vault).replace(layout.ABOUT, about_note(about, setup.config.language))
