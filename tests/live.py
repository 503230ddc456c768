"""The real daemon, as a process of its own on the real clock."""

import subprocess
import sys
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

COMMAND = [sys.executable, "-m", "canvas_daemon"]


def eventually(condition, seconds=60):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return value


def use_real_time(desk, ago=timedelta()):
    """Also puts the start of the study day twelve hours off, so that no test runs across it."""
    desk.now = datetime.now(UTC) - ago
    desk.configure(day_start=f"{datetime.now(UTC) + timedelta(hours=12):%H:%M}")


@contextmanager
def daemon(desk, **popen_options):
    """Yields the process once it is watching. Its log is the file `process.log`."""
    log = desk.config_file.with_name("daemon.log")
    with log.open("wb") as stderr:
        command = [*COMMAND, "run", *desk.arguments]
        process = subprocess.Popen(command, stderr=stderr, **popen_options)
    process.log = log
    try:
        eventually(lambda: "Watching" in log.read_text() or process.poll() is not None)
        assert process.poll() is None, log.read_text()
        yield process
    finally:
        process.terminate()
        try:
            process.wait(30)
        finally:
            process.kill()
