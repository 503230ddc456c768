from datetime import UTC, time
from functools import reduce

import msgspec
import numpy as np
import pytest
import zstandard

from canvas_daemon.errors import ProblemError
from canvas_daemon.study.days import DAY, MINUTE
from canvas_daemon.tuning.own_reviews import log_of_own_reviews, revlog_csv
from canvas_daemon.tuning.readers.detection import read_log
from canvas_daemon.tuning.review_log import (
    LEARNING,
    RELEARNING,
    REVIEW,
    DamagedStoreError,
    DayStart,
    ReviewLog,
    decode_log,
    encode_log,
    merge,
)
from tests.public_data import public_data
from tests.tuning.logs import CALENDAR, NOON, anki_csv, own_review, read_text, rows_of

OWN = [
    own_review("hund", NOON, 3, 4000),
    own_review("hund", NOON + DAY, 1),
    own_review("hund", NOON + DAY + 5 * MINUTE, 3, 2500),
    own_review("hund", NOON + 3 * DAY, 3),
]


def josh(name):
    return read_log(public_data("revlogs", name), UTC)[0]


def ratings_only(folder, *reviews):
    lines = "".join(f"7,{at},{rating}\n" for at, rating in reviews)
    return read_text(folder, f"card_id,review_time,review_rating\n{lines}")[0]


def test_one_history_in_three_formats_counts_once_and_keeps_what_each_knows():
    package = josh("josh_new.colpkg")
    merged = reduce(merge, [josh("josh_typed.csv"), package, package, josh("josh.csv")])
    assert rows_of(merged) == rows_of(package)
    assert merged.day_start == DayStart(time(11))


def test_overlapping_exports_join_into_the_whole_history():
    whole = josh("josh.csv")
    early, late = np.quantile(whole.at, [0.4, 0.6])
    merged = merge(whole.select(whole.at > early), whole.select(whole.at < late))
    assert rows_of(merged) == rows_of(whole)
    assert (merged.states() == josh("josh_typed.csv").state).all()


@pytest.mark.parametrize("whole_second", [NOON, NOON + 1000])
def test_a_time_that_lost_its_milliseconds_is_the_same_review(whole_second, tmp_path):
    exact, _ = read_text(tmp_path, anki_csv([(NOON + 700, 7, 3, 4000, 1, 2500)]))
    coarse = ratings_only(tmp_path, (whole_second, 3))
    assert rows_of(merge(exact, coarse)) == rows_of(merge(coarse, exact)) == rows_of(exact)


def test_two_reviews_in_one_recorded_minute_stay_two(tmp_path):
    log = ratings_only(tmp_path, (NOON, 1), (NOON, 3))
    assert merge(log, log).rating.tolist() == [1, 3]


def test_the_vaults_reviews_get_their_states_from_study_days():
    log = log_of_own_reviews(reversed(OWN), CALENDAR)
    assert log.states().tolist() == [LEARNING, REVIEW, RELEARNING, REVIEW]


def test_the_vaults_export_reads_back_and_adds_nothing_when_dropped_in_the_inbox(tmp_path):
    log = log_of_own_reviews(OWN, CALENDAR)
    text = revlog_csv(log)
    exported, _ = read_text(tmp_path, text)
    assert [line.split(",")[3] for line in text.splitlines()] == ["review_state", *"0232"]
    assert rows_of(exported) == rows_of(merge(exported, log)) == rows_of(log)


def test_an_empty_vault_has_an_empty_log():
    log = merge(log_of_own_reviews([], CALENDAR), ReviewLog())
    assert revlog_csv(log).count("\n") == 1
    assert len(decode_log(encode_log(log), "imported.log")) == 0


def test_a_stored_log_comes_back_whole():
    log = josh("josh.revlog")
    stored = decode_log(encode_log(log), "imported.log")
    assert rows_of(merge(stored, log)) == rows_of(stored) == rows_of(log)
    assert stored.day_start == DayStart(time(11), utc=True)


def test_a_stored_log_that_is_cut_or_altered_is_noticed():
    content = encode_log(log_of_own_reviews(OWN, CALENDAR))
    for place in range(len(content)):
        with pytest.raises(DamagedStoreError, match=r"imported\.log"):
            decode_log(content[:place], "imported.log")
    with pytest.raises(DamagedStoreError):
        decode_log(content[:-9] + bytes([content[-9] ^ 1]) + content[-8:], "imported.log")


def test_a_stored_log_from_a_newer_release_is_not_called_damaged():
    content = zstandard.compress(msgspec.msgpack.encode({"version": 2}))
    with pytest.raises(ProblemError, match="newer"):
        decode_log(content, "imported.log")
