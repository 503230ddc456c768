"""The loop's timers, on a clock that is set, sleeps, and leaves summer time."""

import datetime
from types import SimpleNamespace

import pytest

from canvas_daemon.daemon.timers import Timers


class Clocks:
    def __init__(self, monkeypatch):
        self.monotonic, self.wall, self.offset = 0, 1_800_000_000, 0
        local = SimpleNamespace(
            now=lambda _zone=None: datetime.datetime.fromtimestamp(
                self.wall + self.offset, datetime.UTC
            )
        )
        monkeypatch.setattr(
            "schedule.datetime", SimpleNamespace(**vars(datetime) | {"datetime": local})
        )
        monkeypatch.setattr("canvas_daemon.clock.now", lambda: self.wall * 1000)
        monkeypatch.setattr(
            "canvas_daemon.daemon.timers.time", SimpleNamespace(monotonic=lambda: self.monotonic)
        )
        self.timers = Timers()

    def chores_after(self, seconds):
        self.monotonic += seconds
        self.wall += seconds
        return self.timers.take_due()


@pytest.fixture
def clocks(monkeypatch):
    return Clocks(monkeypatch)


def test_it_checks_every_three_seconds_and_scans_every_five_minutes(clocks):
    assert clocks.chores_after(2) == set()
    assert clocks.chores_after(1) == {"check"}
    assert clocks.chores_after(297) == {"check", "scan"}


@pytest.mark.parametrize("jump", [60, -3600])
def test_sleeping_or_setting_the_clock_has_it_look_at_everything(clocks, jump):
    clocks.wall += jump
    assert clocks.chores_after(1) == {"check", "scan", "rewatch"}
    assert clocks.chores_after(3) == {"check"}


def test_the_end_of_summer_time_does_not_stall_it(clocks):
    clocks.offset = -3600
    assert clocks.timers.seconds_left() <= 3
    assert clocks.chores_after(3) == {"check", "scan"}
    assert clocks.chores_after(3) == {"check"}
