"""The one place that reads the time of day."""

import time

from canvas_daemon.study.days import Instant


def now() -> Instant:
    return time.time_ns() // 1_000_000
