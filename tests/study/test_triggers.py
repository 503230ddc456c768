from datetime import UTC, datetime, timedelta

from tests.desk import GREEN, PURPLE, RED, node


def study_daily(desk, days, colour=GREEN):
    """Answer everything for some days. Returns each day's triggers."""
    seen = {}
    for day in range(1, days + 1):
        desk.wait(days=1)
        for offer in desk.todays_offers():
            seen.setdefault(day, []).append(offer.trigger)
            desk.answer(offer, colour)
    return seen


def test_milestones_and_due_days_each_offer_a_card_once(desk):
    desk.draw(node("cell", colour=RED))
    offered = {}
    for day in range(1, 36):
        due = desk.cards()[0].due
        desk.wait(days=1)
        offers = desk.todays_offers()
        milestone = {1: 1, 7: 2, 30: 3}.get(day)
        expected = [milestone] if milestone else [4] if due <= desk.now else []
        assert [offer.trigger for offer in offers] == expected
        for offer in offers:
            offered[day] = offer.trigger
            desk.answer(offer, GREEN)
            assert desk.wait(minutes=5) == []
    assert list(offered.values()).count(4) >= 2


def test_an_untouched_review_canvas_yields_no_review_and_its_cards_return(desk):
    desk.draw(node("cell", colour=GREEN))
    desk.wait(days=1)
    (first,) = desk.offers()
    desk.wait(days=1)
    (second,) = desk.offers()
    assert second.key != first.key
    assert [offer.key for offer in desk.offers("Reviews/Archive")] == [first.key]
    assert len(desk.history()) == 1


def test_missed_milestones_collapse_into_one_offer(desk):
    desk.draw(node("cell", colour=GREEN))
    desk.wait(days=45)
    (offer,) = desk.offers()
    assert offer.trigger == 1
    desk.answer(offer, GREEN)
    assert study_daily(desk, 3) == {}


def test_an_unrated_card_is_due_the_next_study_day(desk):
    desk.configure(triggers={"trigger_1": {"enabled": False}})
    desk.draw(node("cell", "a :: b"))
    assert desk.offers() == []
    assert study_daily(desk, 1) == {1: [4]}


def test_learning_after_midnight_belongs_to_the_evening_before(desk):
    desk.configure(timezone="Asia/Shanghai")
    desk.now = datetime(2026, 3, 2, 19, tzinfo=UTC)  # 03:00 there
    desk.draw(node("cell", colour=GREEN))
    assert desk.wait(minutes=59) == []
    assert desk.wait(minutes=1) == ["Reviews/review_trigger_1_20260303_040002.canvas"]


def test_summer_time_does_not_move_a_milestone(desk):
    desk.configure(timezone="Europe/Paris", triggers={"trigger_4": {"enabled": False}})
    desk.now = datetime(2026, 10, 20, 2, 30, tzinfo=UTC)  # 04:30 there, and 03:30 a week later
    desk.draw(node("cell", colour=GREEN))
    desk.wait(hours=6)
    assert study_daily(desk, 8) == {1: [1], 7: [2]}


def test_each_firing_takes_what_falls_due_before_the_next(desk):
    desk.configure(triggers={"at": ["07:00", "19:00"]})
    desk.draw(node("morning", colour=GREEN), node("night"))
    desk.wait(hours=11)
    desk.colour("night", GREEN)
    assert desk.offers() == []
    desk.wait(hours=10)
    (offer,) = desk.offers()
    assert offer.front == "About morning"
    desk.answer(offer, GREEN)
    desk.wait(hours=12)
    assert [offer.front for offer in desk.offers()] == ["About night"]


def test_a_change_of_zone_or_of_firing_time_does_not_fire_twice(desk):
    desk.draw(node("cell", colour=GREEN))
    desk.now = datetime(2026, 3, 3, 5, tzinfo=UTC)
    assert len(desk.run()) == 1
    desk.configure(timezone="America/New_York")
    assert desk.wait(hours=6) == []
    desk.configure(timezone="UTC", triggers={"at": ["04:30"]})
    assert desk.run() == []


def test_a_pass_with_a_clock_far_ahead_does_not_silence_later_days(desk):
    desk.draw(node("cell", colour=GREEN))
    desk.wait(days=400)
    desk.now -= timedelta(days=399)
    assert len(desk.run()) == 1


def test_adopted_cards_enter_gradually_after_fresh_work(desk):
    desk.configure(limits={"cards_per_day": 5, "new_per_day": 2})
    desk.draw(*(node(f"old {n}", colour=PURPLE, y=n) for n in range(5)), node("fresh"))
    desk.colour("fresh", PURPLE)
    desk.wait(days=1)
    assert [offer.front for offer in desk.offers()] == ["About fresh", "About old 0", "About old 1"]
    assert "3 more cards" in desk.legend(desk.offers()[0])
    for offer in desk.offers():
        desk.answer(offer, GREEN)
    assert study_daily(desk, 3) == {1: [1, 1], 2: [1]}


def test_the_daily_limit_covers_every_trigger_and_firing(desk):
    desk.configure(limits={"cards_per_day": 3}, triggers={"at": ["07:00", "19:00"]})
    desk.draw(*(node(name) for name in "abcde"))
    desk.edit({name: {"color": GREEN} for name in "abcde"})
    desk.wait(days=1)
    answered, *left = desk.offers()
    assert len(left) == 2
    desk.answer(answered, GREEN)
    desk.wait(hours=10)
    assert {offer.front for offer in desk.offers()} == {offer.front for offer in left}
