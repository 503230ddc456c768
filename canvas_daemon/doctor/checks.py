"""What `doctor` checks in a vault and its journal. Nothing is changed."""

import os
import shutil
from collections.abc import Callable
from typing import NamedTuple

from canvas_daemon.errors import CommandError, ProblemError
from canvas_daemon.formats.canvas.model import CANVAS
from canvas_daemon.grading.grade import PASS_LINE, Attempt, Grade
from canvas_daemon.safekeeping.graph_sync import GraphJob, graph_lag
from canvas_daemon.vault import layout, scanning
from canvas_daemon.workers.worker import Call, Worker
from canvas_daemon.workspace.ownership import require_ownership
from canvas_daemon.workspace.recovery import journal_inode
from canvas_daemon.workspace.setup import Flags, Setup, find_setup
from canvas_daemon.workspace.workspace import Workspace

_LOW_SPACE_BYTES = 20_000_000
_GRADER_SECONDS = 120
_TRIAL = Attempt("What is the capital of France?", "Paris", "The capital is Paris")
_REBUILD = "Run `canvas-daemon restore --from graph`, or `--from backup`. The damaged file is kept."


class Finding(NamedTuple):
    check: str
    ok: bool
    detail: str
    remedy: str | None = None


def finding(check: str, examine: Callable[[], str]) -> Finding:
    """`examine` says what it found, or raises the problem."""
    try:
        return Finding(check, True, examine())
    except ProblemError as problem:
        return Finding(check, False, problem.what, problem.remedy)
    except OSError as error:
        what = f"{error.filename} cannot be examined ({error.strerror})."
        return Finding(check, False, what, "Correct its permissions.")


def check_config(flags: Flags) -> str:
    file = find_setup(flags).config_file
    return str(file) if file.exists() else "the defaults (`canvas-daemon init` writes a file)"


def check_vault(setup: Setup) -> str:
    scanning.require_vault(setup.vault, served_before=bool(journal_inode(setup.state)))
    if setup.state.identity():
        require_ownership(setup)
    return f"{setup.vault} (canvases: {len(scanning.walk(setup.vault, (CANVAS,)).files):,})"


def check_permissions(setup: Setup) -> str:
    for wanted in (setup.vault / layout.REVIEWS, setup.state.path, setup.state.journal):
        path = next(each for each in (wanted, *wanted.parents) if os.path.lexists(each))
        wants_folder = path != setup.state.journal
        if not os.access(path, os.R_OK | os.W_OK) or path.is_dir() != wants_folder:
            raise CommandError(
                f"{wanted} cannot be written.",
                f"Make {path} a {'folder' if wants_folder else 'file'} that you can write to.",
            )
        if shutil.disk_usage(path).free < _LOW_SPACE_BYTES:
            raise CommandError(f"The disk that holds {path} is nearly full.", "Free some space.")
    if setup.state.path.is_relative_to(setup.vault):
        raise CommandError(
            f"The state folder {setup.state.path} is in the vault, where sync can damage it.",
            "Stop the daemon, move the folder out, and name it with --state-dir.",
        )
    return f"{layout.REVIEWS}/ and {setup.state.path} can be written"


def check_journal(setup: Setup) -> str:
    if not journal_inode(setup.state):
        return "none yet; the first pass makes it"
    with Workspace(setup) as workspace:
        journal = workspace.journal
        if damage := journal.damage():
            first = " ".join(damage[0].split())
            raise CommandError(f"The journal {setup.state.journal} is damaged ({first}).", _REBUILD)
        return f"intact (facts: {sum(1 for _ in journal.facts.entries()):,})"


def check_graph(setup: Setup, *, daemon_is_running: bool) -> str:
    with Workspace(setup) as workspace:
        lag = graph_lag(workspace.journal, setup.config.graph)
        problems = workspace.journal.problems.all()
    for problem in problems:
        if problem.subject == GraphJob.name:
            raise CommandError(problem.what, problem.remedy)
    if lag and not daemon_is_running:
        raise CommandError(
            f"The graph is behind the journal (facts: {lag:,}).",
            "Start the daemon, or run `canvas-daemon once`. No review depends on it.",
        )
    level = f"catching up (facts to go: {lag:,})" if lag else "up to date"
    return f"{setup.config.graph.backend}, {level}"


def check_grader(setup: Setup) -> str:
    settings = setup.config.grading
    call = Call("canvas_daemon.grading.graders:grade", ([_TRIAL], settings), _GRADER_SECONDS)
    with Worker("grader") as worker:
        grade: Grade = worker.submit(call).result()[0]
    if grade.fallback or grade.score < PASS_LINE:
        raise CommandError(
            grade.fallback or f"The {settings.grader} grader failed a right answer.",
            "Check `grading` in config.yaml. The built-in grader needs no setup.",
        )
    return f"{settings.grader}, which passed a trial answer"


def reported_problems(setup: Setup) -> list[Finding]:
    """Those that `status` shows."""
    with Workspace(setup) as workspace:
        problems = workspace.journal.problems.all()
    return [Finding("reported", False, each.what, each.remedy) for each in problems]
