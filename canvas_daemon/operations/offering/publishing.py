"""Writing to `Reviews/` what the journal says should be there."""

import logging

from canvas_daemon.formats.canvas.reading import meaning, parse_canvas
from canvas_daemon.formats.canvas.writing import dump_canvas
from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.pages.start_here import start_here
from canvas_daemon.study.facts import Published
from canvas_daemon.surfaces.canvas.feedback import Outcome, feedback_note
from canvas_daemon.vault import layout

log = logging.getLogger(__name__)


def write_intended(workspace: Workspace) -> list[str]:
    """Returns the review canvases that were written."""
    offers, written = workspace.journal.offers, []
    for path, data, at in offers.intended():
        if workspace.folder.create(path, data, at) and path.endswith(".canvas"):
            log.info("Published %s.", path)
            written.append(path)
        offers.written(path)
    return written


def write_feedback(workspace: Workspace) -> None:
    offers = workspace.journal.offers
    for published in offers.with_stale_feedback():
        note = feedback_note(_outcomes(workspace, published), published.language, workspace.style)
        workspace.folder.replace(layout.feedback_note(published.name), note)
        offers.feedback_written(published.name)


def _outcomes(workspace: Workspace, published: Published) -> list[Outcome]:
    journal = workspace.journal
    cards = {card.id: card for card in journal.cards.many(o.card for o in published.offers)}
    reviews = {review.offer: review for review in journal.reviews.answering(published)}
    return [
        Outcome(cards.get(offer.card), reviews.get(offer.key), journal.answers.get(offer.key))
        for offer in published.offers
    ]


def furnish(workspace: Workspace) -> None:
    """The inbox, and `Start here.canvas` once: a learner who deletes it has read it."""
    meta = workspace.journal.meta
    workspace.folder.clean_up()
    workspace.folder.make_folder(layout.INBOX)
    data = dump_canvas(start_here(workspace.config))
    written, wanted = meta.get("start_here", str), meaning(parse_canvas(data))
    if written is None:
        workspace.folder.create(layout.START_HERE, data)
    elif written != wanted and workspace.folder.meaning_of(layout.START_HERE) == written:
        workspace.folder.replace(layout.START_HERE, data)
    if written != wanted:
        meta.set("start_here", wanted)
