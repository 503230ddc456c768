import json
from zoneinfo import ZoneInfo

import fsrs
import pytest

from canvas_daemon.study.days import DAY, HOUR, MINUTE, to_datetime
from canvas_daemon.tuning.refusals import RefusedLogError
from canvas_daemon.tuning.review_log import card_number
from tests.tuning.logs import NOON, anki_csv, read_text, rows_of

CLEAN = """card_id,review_time,review_rating,review_state,review_duration
1600000000123,1700049600250,1,0,25060
1600000000123,1700049660000,3,1,7241
1600000000456,1700136000000,4,2,900
"""
ROWS = [
    (1600000000123, 1700049600250, 1, 25060, 0, True),
    (1600000000123, 1700049660000, 3, 7241, 0, True),
    (1600000000456, 1700136000000, 4, 900, 1, True),
]
HEADER, BODY = CLEAN.split("\n", 1)
TIME = "1700049600250"

SAME_LOG = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "title": f"My reviews, 2023\n\nsep=,\n{CLEAN}",
    "blank rows": CLEAN.replace("\n", "\r\n,,,,\r\n\r\n"),
    "header case": f"Card ID,Review Time,REVIEW_RATING,review state,Review duration (ms)\n{BODY}",
    "units and totals": f"{HEADER}\n,ms,,,ms\n{BODY}Total,,,,33201\n",
    "joined to itself": CLEAN + CLEAN,
    "newest first": "\n".join([HEADER, *reversed(BODY.splitlines())]),
    "ISO time": CLEAN.replace(TIME, "2023-11-15T20:00:00.250+08:00"),
    "seconds": CLEAN.replace(TIME, "1700049600.25"),
    "microseconds": CLEAN.replace(TIME, TIME + "000"),
    "floats": CLEAN.replace(",1,0,25060", ".0,1.0,0.0,25060.0"),
    "thousands": CLEAN.replace(TIME, '"1,700,049,600,250"').replace("25060", '"25,060"'),
    "every digit in scientific notation": CLEAN.replace("1600000000456", "1.600000000456E+12"),
    "guarded id": CLEAN.replace("1600000000456", "'1600000000456"),
    "words": CLEAN.replace(",4,2,", ",Easy,Review,"),
    "sqlite3 shell": (
        "1700049600250|1600000000123|0|1|-60|0|0|25060|0\n"
        "1700049660000|1600000000123|0|3|-600|-60|0|7241|0\n"
        "1700136000000|1600000000456|0|4|9|3|2500|900|1\n"
    ),
}


@pytest.mark.parametrize("form", SAME_LOG)
def test_a_csv_gives_the_same_log_however_it_was_saved(form, tmp_path):
    assert rows_of(read_text(tmp_path, SAME_LOG[form])[0]) == ROWS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "gbk"])
def test_the_encoding_does_not_matter(encoding, tmp_path):
    assert rows_of(read_text(tmp_path, f"复习记录\n{CLEAN}", encoding)[0]) == ROWS


@pytest.mark.parametrize(("title", "encoding"), [("Révisions", "cp1252"), ("Повторения", "cp1251")])
def test_a_title_in_a_code_page_does_not_matter(title, encoding, tmp_path):
    assert rows_of(read_text(tmp_path, f"{title}\n{CLEAN}", encoding)[0]) == ROWS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gbk"])
def test_a_named_card_is_the_same_card_in_each_encoding(encoding, tmp_path):
    text = CLEAN.replace("1600000000123", "光合作用").replace("1600000000456", "细胞分裂")
    log, _ = read_text(tmp_path, text, encoding)
    assert set(log.card.tolist()) == {card_number("光合作用"), card_number("细胞分裂")}


def test_a_time_with_no_zone_is_read_in_the_learners_and_reported(tmp_path):
    text = CLEAN.replace(TIME, "2023/11/15 20:00:00.250")
    log, reading = read_text(tmp_path, text, zone=ZoneInfo("Asia/Shanghai"))
    assert rows_of(log) == ROWS
    assert reading.zone_assumed


@pytest.mark.parametrize(
    ("text", "cause", "told"),
    [
        (CLEAN.replace("1600000000456", "1.6E+12"), "rounded", "row 4 of log.txt, card_id"),
        (CLEAN.replace(TIME, '"1,70005E+12"'), "rounded", "1,70005E+12"),
        (CLEAN.replace("000123", "000000").replace("00000456", "10000000"), "rounded", "card_id"),
        (CLEAN.replace(TIME, "01/02/2024 20:32"), "bad_time", "01/02/2024"),
        (CLEAN.replace(TIME, "2024-02-01"), "bad_time", "2024-02-01"),
        (CLEAN.replace(TIME, "45380.85"), "bad_time", "45380.85"),
        (CLEAN.replace(",4,2,", ",5,2,"), "bad_value", 'review_rating cannot be "5"'),
        (CLEAN.replace("25060", "25.06"), "bad_value", "whole milliseconds"),
        (CLEAN.replace("1600000000456", "#REF!"), "bad_value", "#REF!"),
        (CLEAN.replace("25060", "25,060"), "ragged_row", "Row 2"),
        (CLEAN[:-12], "ragged_row", "truncated"),
        (CLEAN.replace("review_rating", "grade"), "missing_column", "no review_rating column"),
        (CLEAN.replace("review_state", "card_id"), "repeated_column", "card_id"),
        (HEADER, "no_reviews", "no rated reviews"),
        ("front,back\nhund,dog\n", "not_a_log", "not a review log"),
        ('{"nodes": [], "edges": []}', "not_a_log", "not a review log"),
        ('[{"card_id": 1, "rating": 3, "review_da', "damaged", "truncated"),
        ("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1\0", "not_a_log", "not a review log"),
        ("", "empty", "empty"),
    ],
)
def test_an_ambiguous_or_damaged_file_is_refused_with_its_cause(text, cause, told, tmp_path):
    with pytest.raises(RefusedLogError) as raised:
        read_text(tmp_path, text)
    assert raised.value.cause == cause
    assert told in str(raised.value)


def test_every_row_is_accounted_for(tmp_path):
    review = (NOON, 7, 3, 5000, 0, 2500)
    rescheduled, too_slow = (NOON + DAY, 7, 0, 0, 4, 0), (NOON + 2 * DAY, 7, 3, HOUR, 1, 2500)
    unknown_type = (NOON + 3 * DAY, 7, 3, 5000, 9, 2500)
    rows = [review, review, rescheduled, too_slow, unknown_type]
    _, reading = read_text(tmp_path, anki_csv(rows))
    assert (reading.rows, reading.reviews, reading.mistimed) == (5, 2, 1)
    assert reading.skipped == {"no_rating": 1, "impossible": 1, "repeated": 1}


def test_cards_may_have_names(tmp_path):
    text = CLEAN.replace("1600000000123", "der Hund").replace("1600000000456", "12e4")
    _, reading = read_text(tmp_path, text)
    assert (reading.cards, reading.reviews) == (2, 3)


def py_fsrs_history(ratings):
    """The logs of one card, and the state that py-fsrs had it in before each review."""
    card, scheduler, logs, states = fsrs.Card(7), fsrs.Scheduler(), [], []
    for index, rating in enumerate(ratings):
        states.append(card.state - 1)
        at = to_datetime(NOON + index * MINUTE)
        card, log = scheduler.review_card(card, fsrs.Rating(rating), at, 4000 if index else None)
        logs.append(log)
    return logs, states


@pytest.mark.parametrize(
    "write",
    [
        lambda logs: json.dumps([log.to_dict() for log in logs]),
        lambda logs: json.dumps([log.to_json() for log in logs]),
        lambda logs: "\n".join(log.to_json() for log in logs),
        lambda logs: json.dumps(
            {"cards": [fsrs.Card(7).to_dict()], "logs": [log.to_dict() for log in logs]}
        ),
    ],
)
def test_py_fsrs_json_has_its_states_inferred_as_py_fsrs_would(write, tmp_path):
    ratings = [2, 1, 3, 2, 1, 3, 3, 2, 1, 2, 1, 3, 4, 1, 4, 3]
    logs, states = py_fsrs_history(ratings)
    log, reading = read_text(tmp_path, write(logs))
    assert log.rating.tolist() == ratings
    assert log.states().tolist() == states
    assert (reading.format, reading.state_inferred, reading.untimed) == ("json", True, 1)
