"""Work that a pass hands to a worker and picks up later, so that rating never waits for it."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

from canvas_daemon.errors import ProblemError
from canvas_daemon.journal.journal import Journal
from canvas_daemon.study.days import Instant
from canvas_daemon.workers.worker import Call, Worker

J = TypeVar("J", bound="Job")

_FIRST_RETRY_SECONDS = 2
_LONGEST_RETRY_SECONDS = 60


class Job(ABC):
    """Decides from the journal what is owed, so that a crash at any point only repeats work.

    Its methods run on the pass's thread, under the lock. One call is in flight at a time.
    """

    name: ClassVar[str]
    """Names its worker, and its problem in `status`."""

    @abstractmethod
    def next_call(self, journal: Journal, now: Instant) -> Call | None:
        """Asked after every pass, so it must be quick when there is nothing to do."""

    @abstractmethod
    def finish(self, journal: Journal, result: Any, now: Instant) -> None: ...

    def fall_back(self, journal: Journal, problem: ProblemError, now: Instant) -> bool:
        """True if the work got done another way; otherwise it is tried again later."""
        return False

    def seconds_until_wanted(self) -> float | None:
        """Set by a job that is waiting for time to pass, to be asked again then."""
        return None


@dataclass
class _Lane:
    job: Job
    worker: Worker
    future: Future[Any] | None = None
    failures: int = 0
    retry_at: float = 0

    def back_off(self) -> None:
        pause = min(_FIRST_RETRY_SECONDS * 2 ** min(self.failures, 10), _LONGEST_RETRY_SECONDS)
        self.failures += 1
        self.retry_at = time.monotonic() + pause


class Jobs(AbstractContextManager["Jobs"]):
    def __init__(self, jobs: Sequence[Job], on_done: Callable[[], None] = lambda: None) -> None:
        self._lanes = [_Lane(job, Worker(job.name)) for job in jobs]
        self._on_done = on_done

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Any thread may call this."""
        for lane in self._lanes:
            lane.worker.close()

    def of(self, kind: type[J]) -> J:
        return next(lane.job for lane in self._lanes if isinstance(lane.job, kind))

    def collect(self, journal: Journal, now: Instant) -> None:
        for lane in self._lanes:
            if lane.future and lane.future.done():
                future, lane.future = lane.future, None
                try:
                    result = future.result()
                    journal.problems.clear(lane.job.name)
                    lane.job.finish(journal, result, now)
                    lane.failures = 0
                except ProblemError as problem:
                    journal.problems.report(lane.job.name, problem, now)
                    if not lane.job.fall_back(journal, problem, now):
                        lane.back_off()

    def start(self, journal: Journal, now: Instant, before_each: Callable[[], None]) -> None:
        for lane in self._lanes:
            if lane.future or time.monotonic() < lane.retry_at:
                continue
            before_each()
            try:
                call = lane.job.next_call(journal, now)
            except ProblemError as problem:
                journal.problems.report(lane.job.name, problem, now)
                lane.back_off()
                continue
            if call:
                lane.future = lane.worker.submit(call)
                lane.future.add_done_callback(lambda _: self._on_done())

    def wait(self) -> bool:
        """Block until a call ends. False if none is in flight. Failed jobs are not tried again."""
        for lane in self._lanes:
            if lane.failures:
                lane.retry_at = float("inf")
        futures = [lane.future for lane in self._lanes if lane.future]
        if futures:
            wait(futures, return_when=FIRST_COMPLETED)
        elif (pause := self.seconds_until_wanted()) is not None:
            time.sleep(pause)
        else:
            return False
        return True

    def seconds_until_wanted(self) -> float | None:
        clock = time.monotonic()
        pauses = (
            lane.retry_at - clock if lane.retry_at > clock else lane.job.seconds_until_wanted()
            for lane in self._lanes
            if not lane.future
        )
        return min((p for p in pauses if p is not None and p != float("inf")), default=None)
