"""What has changed in one file, as responses and the assumptions behind them."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from canvas_daemon.config.schema import Config
from canvas_daemon.intake.card_matcher import CardMatcher
from canvas_daemon.intake.comparison import Batch, Comparison, match_offers
from canvas_daemon.intake.files import Reading
from canvas_daemon.intake.responder import Responder, is_withdrawal
from canvas_daemon.intake.save import Save
from canvas_daemon.journal.journal import Journal
from canvas_daemon.study.appearances import Change, FileRecord
from canvas_daemon.study.days import HOUR, SECOND, Instant
from canvas_daemon.study.responses import Assumption, AssumptionKind, Rated, Response, Suspended
from canvas_daemon.study.versions import SITTING, believed_time


def compare(
    journal: Journal, config: Config, reading: Reading, batch: Batch, *, renamed: bool
) -> None:
    path, contents, now = reading.path, reading.contents, batch.now
    record = journal.files.record(path)
    adopting = contents.studied and not record.adopted and not renamed
    last_at = journal.versions.get(record.version).at if record.version else 0
    comparison = Comparison(journal, batch, path, believed_time(reading.saved_at, last_at, now))
    decoration = CardMatcher(
        comparison,
        reading.before,
        dict(record.decoration),
        adopting=adopting,
        rates_existing=config.study.existing_colours == "rate",
    ).match(contents.sightings)
    match_offers(comparison, reading.offers, reading.blank, reading.before)
    if comparison.present or record.version:
        save = Save(comparison, reading, record, round(config.rating.correction_seconds * SECOND))
        record = _respond(save, comparison, reading, config, adopting=adopting)
    if reading.saved_at > now + HOUR:
        # From a clock that is far off, so there is no telling when the typing will have rested.
        journal.answers.note_working_on("", now + 1)
    adopted = record.adopted or contents.studied
    record = replace(
        record,
        digest=reading.digest,
        adopted=adopted,
        decoration=tuple(decoration),
        git=reading.git,
    )
    journal.files.put(path, reading.stamp, record)


def _respond(
    save: Save, comparison: Comparison, reading: Reading, config: Config, *, adopting: bool
) -> FileRecord:
    journal, news, sorted_ = comparison.journal, comparison.batch.news, save.sort_changes()
    responder = Responder(
        reading, comparison.offered_at, journal.scheduler.calendar, comparison.batch.now
    )
    record, response_ms = save.record, None
    made = [*comparison.first_marks, *sorted_.counted]
    if made and not adopting:
        anchors, last = {change.after.anchor for change in made}, made[-1].after
        record, response_ms = _timed(record, anchors, save.at, config.rating.max_response_seconds)
        journal.answers.note_working_on(last.offer or last.card, save.at)
    given = [
        replace(response, response_ms=response_ms, trains=trains)
        for changes, trains in ((comparison.first_marks, not adopting), (sorted_.counted, True))
        for response in responder.responses(changes, save.at)
    ]
    held = responder.responses(sorted_.held, save.at)
    # A suspension is no review, so lifting several at once is not mistaken for a restore.
    news.responses.extend(r for r in held if isinstance(r.gesture, Suspended) and save.is_fresh)
    withdrawn = [each for each in given if is_withdrawal(each)]
    kept = [each for each in held if is_withdrawal(each)] + (
        [] if save.can_take_back else withdrawn
    )
    news.responses.extend(each for each in given if each not in kept)
    undone = [Change(after, before) for before, after in sorted_.undone]
    news.responses.extend(responder.reversals(undone, save.last_at))

    def assume(kind: AssumptionKind, instead: Iterable[Response], disproved_by: str = "") -> None:
        instead = tuple(replace(each, copy=None) for each in instead)
        news.assumptions.append(
            Assumption(kind, reading.path, comparison.batch.now, instead, disproved_by)
        )

    assume(
        "not_counted",
        (r for r in held if not is_withdrawal(r) and not isinstance(r.gesture, Suspended)),
    )
    assume("kept", kept)
    assume("counted", responder.reversals(sorted_.doubtful, save.at), save.last_digest)
    if save.can_take_back and withdrawn:
        undone += (Change(after, before) for before, after in sorted_.counted)
    assume(
        "taken_back", (r for r in responder.responses(undone, save.last_at) if not is_withdrawal(r))
    )
    rated = any(isinstance(each.gesture, Rated) for each in given)
    return replace(record, version=save.log(rated=rated), overwritten=sorted_.overwritten)


def _timed(
    record: FileRecord, anchors: Collection[str], saved_at: Instant, cap_seconds: float
) -> tuple[FileRecord, int | None]:
    """Work on a card runs from the last save about another card to the last save about this one.

    So it is unknown for the first card of a sitting, and when one save changes several cards.
    """
    anchor = next(iter(anchors)) if len(anchors) == 1 else ""
    since = None
    if anchor and record.answered_at and 0 < saved_at - record.answered_at <= SITTING:
        since = record.answering_since if anchor == record.answering else record.answered_at
    record = replace(record, answering=anchor, answering_since=since, answered_at=saved_at)
    return record, None if since is None else min(saved_at - since, round(cap_seconds * SECOND))
