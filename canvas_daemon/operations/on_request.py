"""What the learner asks for by command: undo, resume, a cram, or reviews for a trip."""

from collections.abc import Iterator
from contextlib import contextmanager

from canvas_daemon.errors import ProblemError
from canvas_daemon.operations import passes
from canvas_daemon.operations.intake.scanning import scan
from canvas_daemon.operations.offering import choosing, cramming, firing
from canvas_daemon.operations.offering.timetable import firing_ahead, owed_today
from canvas_daemon.operations.safekeeping import serving
from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.study.cards import Card
from canvas_daemon.study.days import Instant
from canvas_daemon.study.facts import Review, SuspensionSet, TakenBack


@contextmanager
def _request(workspace: Workspace, now: Instant) -> Iterator[list[str]]:
    """Afterwards, the list holds the review canvases that the request published."""
    published: list[str] = []
    with workspace.writing(now) as journal:
        if other := serving.other_server(workspace.setup):
            raise other
        yield published
        published += passes.leave_in_order(workspace, now)
        for problem in journal.problems.all():
            if problem.subject == passes.WRITING and journal.offers.intended():
                raise ProblemError(problem.what, problem.remedy)


def undo(workspace: Workspace, card_name: str | None, now: Instant) -> Review:
    """Take back the review that was recorded last, of one card or of any."""
    with _request(workspace, now):
        card = workspace.card(card_name).id if card_name else None
        review = workspace.journal.reviews.last_recorded(card)
        if review is None:
            raise ProblemError("There is no review to undo.", "`canvas-daemon history` lists them.")
        workspace.record(TakenBack(now, review.card, review.id))
    return review


def resume(workspace: Workspace, card_name: str, now: Instant) -> Card:
    with _request(workspace, now):
        card = workspace.card(card_name)
        if card.face.suspended:
            raise ProblemError(f"That card is tagged #suspend on {card.file}.", "Remove the tag.")
        if card.suspended:
            workspace.record(SuspensionSet(now, card.id, suspended=False))
    return card


def cram(workspace: Workspace, canvas_name: str, now: Instant) -> list[str]:
    with _request(workspace, now) as published:
        scan(workspace, now)
        cramming.cram(workspace, cramming.find_canvas(workspace, canvas_name), now)
    return published


def prepare(workspace: Workspace, days: int, now: Instant) -> list[str]:
    """Publish today's canvases if they are owed, and those of the next `days` study days."""
    today = workspace.calendar.day(now)
    with _request(workspace, now) as published:
        scan(workspace, now)
        ahead = (firing_ahead(workspace, today + n, now) for n in range(1, days + 1))
        for each in filter(None, (owed_today(workspace, now), *ahead)):
            firing.fire(workspace, each, choosing.choose_fully(workspace, each), now)
    return published
