"""What the inbox's worker does. This loads numpy, so the daemon never imports it."""

import hashlib
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from canvas_daemon.personalising.drops import Drop, receipt_path
from canvas_daemon.personalising.inbox import Imported
from canvas_daemon.personalising.tasks import forecast_of, imported_log
from canvas_daemon.study.days import Instant
from canvas_daemon.tuning.extraction import extract_config
from canvas_daemon.tuning.forecast import Forecast
from canvas_daemon.tuning.forecast_note import Note
from canvas_daemon.tuning.merging import merge
from canvas_daemon.tuning.optimisation import Optimisation
from canvas_daemon.tuning.readers.detection import read_log
from canvas_daemon.tuning.readers.rows import Reading
from canvas_daemon.tuning.receipt import import_receipt, refusal_receipt
from canvas_daemon.tuning.refusals import RefusedLogError
from canvas_daemon.tuning.review_log import DayStart, ReviewLog
from canvas_daemon.tuning.simulator_config import SimulatorConfig
from canvas_daemon.tuning.stored_log import encode_log
from canvas_daemon.vault.reading import MAX_NOTE_BYTES, read_file
from canvas_daemon.workspace.setup import Setup
from canvas_daemon.workspace.workspace import Workspace


class _Account(msgspec.Struct, frozen=True):
    reading: Reading
    added: int
    config: SimulatorConfig
    earlier: SimulatorConfig | None
    day_start: DayStart | None
    seal: str


def read_drop(setup: Setup, drop: Drop, earlier: SimulatorConfig | None) -> Imported:
    """A drop that already has its whole receipt only puts back reviews that have gone missing."""
    try:
        log, reading = read_log(drop.path, setup.calendar.zone)
    except RefusedLogError as error:
        return Imported(receipt=refusal_receipt(error.refusal, setup.config.language))
    before = imported_log(setup.state)
    merged = merge([before, log]) if before else log
    added, seal = len(merged) - len(before), _seal(log)
    if has_receipt := seal in _old_receipt(setup, drop):
        merged = merged if added else before
    config = extract_config(merged, merged.calendar(setup.calendar))
    if has_receipt:
        return Imported(encode_log(merged) if added else None, config)
    reading = replace(reading, file=reading.file.encode(errors="replace").decode())
    account = _Account(reading, added, config, earlier, merged.day_start, seal)
    receipt = _receipt(setup, drop.title, account).markdown
    return Imported(encode_log(merged), config, receipt, msgspec.json.encode(account))


def complete_receipt(
    setup: Setup, title: str, encoded: bytes, optimisation: Optimisation, now: Instant
) -> tuple[str, dict[str, str]]:
    """A plain tuple, because unpickling a `Note` would load numpy."""
    account = msgspec.json.decode(encoded, type=_Account)
    with Workspace(setup) as workspace:
        forecast = forecast_of(workspace.journal, setup, now)
    markdown, charts = _receipt(setup, title, account, optimisation, forecast)
    return f"{markdown}\n{account.seal}\n", charts


def _receipt(
    setup: Setup,
    title: str,
    account: _Account,
    optimisation: Optimisation | None = None,
    forecast: Forecast | None = None,
) -> Note:
    return import_receipt(
        account.reading,
        account.added,
        account.config,
        ReviewLog(day_start=account.day_start).calendar(setup.calendar),
        setup.config.language,
        chart_stem=f"Charts/{title}",
        earlier=account.earlier,
        optimisation=optimisation,
        forecast=forecast,
    )


def _seal(log: ReviewLog) -> str:
    """Ends a whole receipt. By it, any machine knows that these reviews have been dealt with."""
    fingerprint = hashlib.blake2b(msgspec.json.encode(log.day_start), digest_size=8)
    for column in log.columns().values():
        fingerprint.update(column.tobytes())
    return f"<!-- reviews {fingerprint.hexdigest()} -->"


def _old_receipt(setup: Setup, drop: Drop) -> str:
    with suppress(OSError):
        path = setup.vault / receipt_path(drop.title)
        return read_file(setup.vault, str(path), MAX_NOTE_BYTES).data.decode(errors="replace")
    return ""
