"""Grading typed answers once they have rested."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from canvas_daemon.errors import ProblemError
from canvas_daemon.formats.markdown import has_words
from canvas_daemon.grading.grade import Attempt, Grade, rating_of
from canvas_daemon.journal.journal import Journal
from canvas_daemon.operations.background.jobs import Job
from canvas_daemon.operations.background.workers import Call
from canvas_daemon.operations.intake.rating import new_review, record_review
from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.study.cards import Card
from canvas_daemon.study.days import SECOND, Instant
from canvas_daemon.study.facts import Answer, Answered, Corrected, Marking, Review, Verdict
from canvas_daemon.study.judging import Withdrawn
from canvas_daemon.study.ratings import Rating

_WORKING_ON = "working_on"
_BATCH = 10
_WORKER_SECONDS = 1800  # The first answer may have to wait for a model to download.


class _Task(NamedTuple):
    answer: Answer
    attempt: Attempt
    accepted_as: Rating | None
    """The rating that the learner gave this same answer before."""


def note_working_on(journal: Journal, slot: str, at: Instant) -> None:
    """Once the learner has moved on, what they typed elsewhere need not wait to be graded."""
    journal.meta.set(_WORKING_ON, (slot, at))


def next_rest_ends(workspace: Workspace, now: Instant) -> Instant | None:
    """When the first answer that is still being typed will have rested."""
    rest = round(workspace.config.grading.rest_seconds * SECOND)
    ends = (answer.at + rest for answer in workspace.journal.answers.pending())
    return min((end for end in ends if now < end <= now + 2 * rest), default=None)


def grade_rested(workspace: Workspace, now: Instant) -> None:
    """Settle what needs no worker. Other graders take their turn in `GradingJob`."""
    tasks = _tasks(workspace, now)
    if tasks and workspace.config.grading.grader == "builtin":
        workspace.journal.problems.clear(GradingJob.name)
        _grade_here(workspace, tasks, now)


class GradingJob(Job):
    name = "grader"

    def next_call(self, workspace: Workspace, now: Instant) -> Call | None:
        settings = workspace.config.grading
        if settings.grader == "builtin":
            return None
        self._tasks = _tasks(workspace, now)[:_BATCH]
        arguments = ([task.attempt for task in self._tasks], settings)
        return (
            Call("canvas_daemon.grading.graders:grade", arguments, _WORKER_SECONDS)
            if self._tasks
            else None
        )

    def finish(self, workspace: Workspace, result: list[Grade], now: Instant) -> None:
        _record(workspace, self._tasks, result, now)
        if cause := next((grade.fallback for grade in result if grade.fallback), None):
            what = f"The {workspace.config.grading.grader} grader failed: {cause}"
            remedy = "The built-in grader stands in. Check `grading` in config.yaml."
            workspace.journal.problems.report(self.name, ProblemError(what, remedy), now)

    def fall_back(self, workspace: Workspace, problem: ProblemError, now: Instant) -> bool:
        _grade_here(workspace, self._tasks, now, fallback=problem.what)
        return True


def _grade_here(
    workspace: Workspace, tasks: Sequence[_Task], now: Instant, fallback: str | None = None
) -> None:
    from canvas_daemon.grading.graders import grade  # Not before someone types.

    settings = replace(workspace.config.grading, grader="builtin")
    grades = grade([task.attempt for task in tasks], settings)
    _record(workspace, tasks, [replace(each, fallback=fallback) for each in grades], now)


def _tasks(workspace: Workspace, now: Instant) -> list[_Task]:
    """The rested answers that can be graded. Those with no back to go by are settled here."""
    journal = workspace.journal
    rest = workspace.config.grading.rest_seconds * SECOND
    last_slot, last_at = journal.meta.get(_WORKING_ON, tuple[str, int]) or ("", 0)
    tasks = []
    for answer in journal.answers.pending():
        moved_on = last_slot != answer.slot and last_at > answer.at
        if not moved_on and abs(now - answer.at) < rest:
            continue
        card = journal.cards.get(answer.card)
        history = journal.reviews.of(answer.card)
        own = [review for review in history if _is_about(workspace, review, answer)]
        accepted = _accepted(card, [r for r in history if r not in own]) if card else {}
        references = [text for text, rating in accepted.items() if rating >= Rating.GOOD]
        if card and card.face.back and has_words(card.face.back):
            references.insert(0, card.face.back)
        if card and references:
            attempt = Attempt(card.face.front, references[0], answer.text, tuple(references[1:]))
            same = (
                rating for text, rating in accepted.items() if _plain(text) == _plain(answer.text)
            )
            tasks.append(_Task(answer, attempt, max(same, default=None)))
            continue
        with journal.transaction():
            journal.append(Answered(now, replace(answer, marking=None)))
            if own and own[-1].answer != answer.text:
                workspace.record(Corrected(now, replace(own[-1], answer=answer.text)))
    return tasks


def _accepted(card: Card, reviews: Sequence[Review]) -> dict[str, Rating]:
    """The answers that the learner has passed. Green after "I don't know" was only relearning."""
    from canvas_daemon.grading.graders import is_a_real_answer  # Not before someone types.

    return {
        text: review.rating
        for review in reviews
        if (text := review.accepted_answer)
        and (not card.face.back or is_a_real_answer(Attempt(card.face.front, card.face.back, text)))
    }


def _is_about(workspace: Workspace, review: Review, answer: Answer) -> bool:
    same_day = workspace.calendar.day(review.at) == workspace.calendar.day(answer.at)
    return review.offer == answer.offer and same_day


def _plain(text: str) -> list[str]:
    return text.casefold().rstrip(".。").split()


def _record(
    workspace: Workspace, tasks: Sequence[_Task], grades: Sequence[Grade], now: Instant
) -> None:
    journal = workspace.journal
    with journal.transaction():
        for task, grade in zip(tasks, grades, strict=True):
            answer = task.answer
            if not journal.answers.is_pending(answer):
                continue  # The learner went on typing while this was being graded.
            marking = _marking(workspace, grade, task.accepted_as)
            journal.append(Answered(now, replace(answer, marking=marking)))
            history = journal.reviews.of(answer.card)
            if marking.sure or workspace.config.grading.unsure != "ask":
                verdict = Verdict("grader", marking.rating, marking.score)
                review = replace(
                    new_review(workspace, answer.card, answer.at, verdict, answer.offer),
                    file=answer.file,
                    response_ms=answer.response_ms,
                    answer=answer.text,
                    trains=answer.trains,
                )
                record_review(workspace, workspace.judge.give(review, history, now))
            else:
                # A sure grade of the text so far does not speak for the text as it is now.
                own = [review for review in history if _is_about(workspace, review, answer)]
                signal = Withdrawn("grader", at_any_time=True)
                record_review(workspace, workspace.judge.withdraw(signal, own, answer.at, now))


def _marking(workspace: Workspace, grade: Grade, accepted_as: Rating | None) -> Marking:
    bands, settings = workspace.config.rating.bands, workspace.config.grading
    if accepted_as and rating_of(grade, bands, settings) < accepted_as:
        lowest = (bands.hard, bands.good, bands.easy)[accepted_as - Rating.HARD]
        grade = Grade(lowest, sure=True, grader=grade.grader)
    return Marking(
        score=grade.score,
        rating=rating_of(grade, bands, settings),
        sure=grade.sure,
        grader=grade.grader,
        missing=grade.missing,
        faults=tuple((fault.kind, fault.text) for fault in grade.faults),
        fallback=grade.fallback,
    )
