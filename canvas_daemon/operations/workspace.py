"""One vault with its journal open: what every operation works on."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Self

import msgspec

from canvas_daemon.errors import ProblemError
from canvas_daemon.graph.target import GraphTarget
from canvas_daemon.journal.journal import Journal
from canvas_daemon.operations.replaying import Rehearsal, rehearse, replay, replay_all
from canvas_daemon.operations.safekeeping import recovery
from canvas_daemon.operations.setup import Setup
from canvas_daemon.study.cards import Card
from canvas_daemon.study.days import SECOND, Instant
from canvas_daemon.study.facts import Corrected, Fact, Review, Reviewed, TakenBack, WeightsSet
from canvas_daemon.study.judging import Judge
from canvas_daemon.study.memory import Scheduler
from canvas_daemon.study.ratings import ratings_by_colour
from canvas_daemon.surfaces.canvas.style import Style
from canvas_daemon.vault.scanning import require_vault
from canvas_daemon.vault.writing import ReviewsFolder

if TYPE_CHECKING:
    from filelock import BaseFileLock

_LOCK_WAIT_SECONDS = 300
_LOCK_POLL_SECONDS = 0.005


class DamagedJournalError(ProblemError):
    """The next write rebuilds it."""


class Workspace:
    """For one thread. Read through `journal`; change things inside `writing`."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.vault = setup.vault
        self.config = setup.config
        self.calendar = setup.calendar
        self.folder = ReviewsFolder(setup.vault)
        self.style = Style.of(setup.config)
        rating = setup.config.rating
        self.judge = Judge(
            setup.calendar,
            ratings_by_colour(rating.colours),
            rating.bands,
            round(rating.correction_seconds * SECOND),
        )
        self._journal: Journal | None = None
        self._inode: int | None = None
        self._scheduler: tuple[object, Scheduler] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        self.close()
        if isinstance(error, sqlite3.DatabaseError):
            raise self._journal_problem(error) from error

    def close(self) -> None:
        if self._journal:
            self._journal.close()
        self._journal = None

    @property
    def journal(self) -> Journal:
        """Empty until the first write, so that merely looking creates nothing."""
        if self._journal is None:
            self._inode = recovery.journal_inode(self.setup.state)
            self._journal = Journal(self.setup.state.journal if self._inode else None)
        return self._journal

    def refresh(self) -> None:
        """Notice a journal that has been created or restored since it was opened."""
        if recovery.journal_inode(self.setup.state) != self._inode:
            self.close()

    @property
    def scheduler(self) -> Scheduler:
        weights = self.journal.weights()
        if self._scheduler is None or self._scheduler[0] != weights:
            self._scheduler = weights, Scheduler(self.config.fsrs, self.calendar, weights)
        return self._scheduler[1]

    @property
    def graph_target(self) -> GraphTarget:
        return recovery.graph_target(self.setup)

    @cached_property
    def _lock(self) -> "BaseFileLock":
        from filelock import FileLock  # Slow to import, and readers take no lock.

        return FileLock(self.setup.state.path / "journal.lock")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the one lock that all writers of the journal and of `Reviews/` share."""
        folder = self.setup.state.path
        require_vault(self.vault)
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock.acquire(_LOCK_WAIT_SECONDS, _LOCK_POLL_SECONDS)
        except TimeoutError as error:
            raise ProblemError(
                f"Another canvas-daemon has held {self._lock.lock_file} for five minutes.",
                "Wait for it to finish, or stop it.",
            ) from error
        except OSError as error:
            raise ProblemError(
                f"The state folder {folder} cannot be written ({error.strerror}).",
                "Free some space, correct its permissions, or choose another with --state-dir.",
            ) from error
        try:
            yield
        finally:
            self._lock.release()

    @contextmanager
    def writing(self, now: Instant) -> Iterator[Journal]:
        """Take the lock, with a journal that exists and agrees with the settings."""
        if self._lock.is_locked:
            yield self.journal
            return
        with self.locked():
            try:
                if not recovery.journal_inode(self.setup.state):
                    self.close()
                    recovery.begin_journal(self.setup, now)
                self.refresh()
                require_vault(self.vault, served_before=self.journal.files.any_present())
                self.follow_settings()
                yield self.journal
            except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
                problem = self._journal_problem(error)
                if isinstance(problem, DamagedJournalError):
                    self.close()
                    recovery.begin_journal(self.setup, now)
                raise problem from error

    def record(self, fact: Fact, rehearsal: Rehearsal | None = None) -> None:
        """Append a fact, and bring the memory states that depend on it up to date."""
        with self.journal.transaction():
            self.journal.append(fact)
            match fact:
                case Reviewed():
                    self._advance(fact.review)
                case Corrected():
                    replay(self.journal, self.scheduler, [fact.review.card])
                case TakenBack():
                    replay(self.journal, self.scheduler, [fact.card])
                case WeightsSet():
                    self.follow_settings(rehearsal)

    def rehearse(self, weights: tuple[float, ...] | None) -> Rehearsal:
        """Takes no lock. Given to `record` with those weights, it spares ratings the wait."""
        scheduler = Scheduler(self.config.fsrs, self.calendar, weights)
        return rehearse(self.journal, scheduler, self._rules(weights))

    def follow_settings(self, rehearsal: Rehearsal | None = None) -> None:
        """Replay every card if the weights, the FSRS settings or the calendar have changed."""
        journal = self.journal
        rules = self._rules(journal.weights())
        if journal.meta.get("scheduled_by", str) != rules:
            with journal.transaction():
                replay_all(journal, self.scheduler, rules, rehearsal)
                journal.meta.set("scheduled_by", rules)

    def _rules(self, weights: tuple[float, ...] | None) -> str:
        return repr((self.config.fsrs, str(self.calendar.zone), self.calendar.day_start, weights))

    def _advance(self, review: Review) -> None:
        """One step for a review that is the card's latest; one that came late is replayed."""
        cards, scheduler = self.journal.cards, self.scheduler
        memory = cards.memory_of(review.card)
        if memory and review.at < memory.last_reviewed:
            replay(self.journal, scheduler, [review.card])
        else:
            after = scheduler.after(review.card, memory, review.rating, review.at)
            cards.set_memories([(review.card, after)])

    def card(self, name: str) -> Card:
        """The one card with this card id or node id."""
        cards = self.journal.cards.named(name)
        if len(cards) == 1:
            return cards[0]
        if not cards:
            raise UnknownCardError(
                f"No card is called {name!r}.", "`canvas-daemon cards` lists their ids."
            )
        ids = ", ".join(card.id for card in cards[:10])
        raise ProblemError(f"{name!r} names {len(cards)} cards.", f"Use one of their ids: {ids}.")

    def _journal_problem(self, error: Exception) -> ProblemError:
        path = self.setup.state.journal
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) and not isinstance(
            error, sqlite3.ProgrammingError
        ):
            return DamagedJournalError(
                f"The journal {path} is damaged ({error}).",
                "`canvas-daemon once` sets it aside and rebuilds it from the graph or the backup.",
            )
        return ProblemError(
            f"The journal {path} cannot be used ({error}).",
            "Free some disk space or correct its permissions. Your canvases are then read again.",
        )


class UnknownCardError(ProblemError):
    """No card has the id that was asked for."""
