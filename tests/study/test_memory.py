import csv
from collections import defaultdict
from datetime import UTC, datetime, time
from itertools import pairwise
from zoneinfo import ZoneInfo

import fsrs_rs_python as rs
import pytest

from canvas_daemon.config.schema import Fsrs
from canvas_daemon.study.days import DAY, HOUR, Calendar, to_instant
from canvas_daemon.study.memory import Scheduler
from canvas_daemon.study.ratings import Rating
from tests.desk import GREEN, node
from tests.public_data import public_data

CALENDAR = Calendar(UTC, time(4))
NOON = to_instant(datetime(2026, 3, 2, 12, tzinfo=UTC))


def intervals_of_good_answers(settings, card="c", count=6):
    scheduler, memory, at, intervals = Scheduler(settings, CALENDAR), None, NOON, []
    for _ in range(count):
        memory = scheduler.after(card, memory, Rating.GOOD, at)
        intervals.append(memory.due - memory.last_day)
        at += intervals[-1] * DAY
    return intervals


def test_intervals_follow_retention_and_the_maximum():
    assert intervals_of_good_answers(Fsrs(enable_fuzz=False)) == [2, 11, 46, 163, 497, 1346]
    assert intervals_of_good_answers(Fsrs(0.8, False), count=2)[0] == 8
    assert max(intervals_of_good_answers(Fsrs(maximum_interval=30))) <= 30


def test_fuzz_differs_between_cards_and_repeats_for_one():
    seconds = {intervals_of_good_answers(Fsrs(), f"card {n}")[1] for n in range(100)}
    assert seconds == {9, 10, 11, 12, 13}
    assert intervals_of_good_answers(Fsrs()) == intervals_of_good_answers(Fsrs())


def test_each_rating_has_its_interval():
    intervals = Scheduler(Fsrs(enable_fuzz=False), CALENDAR).intervals("c", None, NOON)
    assert list(intervals.values()) == [1, 1, 2, 8]


def test_elapsed_time_is_counted_in_study_days():
    def stability(first, second):
        reviews = [(NOON + first * HOUR, Rating.GOOD), (NOON + second * HOUR, Rating.GOOD)]
        return Scheduler(Fsrs(), CALENDAR).replay("c", reviews).stability

    assert stability(15, 17) == stability(0, 24) > stability(0, 15)


@pytest.mark.parametrize("day_start", [time(0), time(2, 30), time(4)])
@pytest.mark.parametrize(
    "change", [datetime(2026, 3, 28, tzinfo=UTC), datetime(2026, 10, 24, tzinfo=UTC)]
)
def test_days_never_go_back_or_skip_when_the_clocks_change(day_start, change):
    calendar = Calendar(ZoneInfo("Europe/Paris"), day_start)
    days = [calendar.day(to_instant(change) + n * HOUR // 4) for n in range(4 * 72)]
    assert {later - earlier for earlier, later in pairwise(days)} == {0, 1}


def test_a_new_retention_moves_due_dates_and_keeps_memory(desk):
    desk.draw(node("cell", colour=GREEN))
    (before,) = desk.cards()
    desk.configure(fsrs={"desired_retention": 0.8, "enable_fuzz": False})
    desk.run()
    (after,) = desk.cards()
    assert ((after.due - before.due).days, after.stability) == (6, before.stability)


def test_a_real_log_gives_the_memory_states_of_fsrs_rs():
    reviews = defaultdict(list)
    with public_data("revlogs", "josh.csv").open() as file:
        for row in csv.DictReader(file):
            at = to_instant(datetime.fromisoformat(row["review_time"]))
            reviews[row["card_id"]].append((at, Rating(int(row["review_rating"]))))
    scheduler = Scheduler(Fsrs(), CALENDAR)
    peer = rs.FSRS(list(scheduler.weights))
    assert sum(map(len, reviews.values())) == 12_580
    for card, history in reviews.items():
        history.sort()
        days = [(at - 4 * HOUR) // DAY for at, _ in history]
        gaps = [0, *(later - earlier for earlier, later in pairwise(days))]
        steps = [rs.FSRSReview(rating, gap) for (_, rating), gap in zip(history, gaps, strict=True)]
        expected, ours = peer.memory_state(rs.FSRSItem(steps)), scheduler.replay(card, history)
        assert ours.stability == pytest.approx(expected.stability, abs=1e-3)
        assert ours.difficulty == pytest.approx(expected.difficulty, abs=1e-3)
