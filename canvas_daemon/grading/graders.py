"""The one call that grades, whichever grader is chosen."""

import logging
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from canvas_daemon.config.schema import Grading
from canvas_daemon.errors import ProblemError
from canvas_daemon.grading.builtin.evidence import evidence_of, is_accepted
from canvas_daemon.grading.grade import Attempt, Grade
from canvas_daemon.grading.scoring import fitted_weights, grade_of
from canvas_daemon.locales import joined, msg

log = logging.getLogger(__name__)


def grade(attempts: Sequence[Attempt], settings: Grading) -> list[Grade]:
    """One grade for each attempt. Once a chosen grader fails, the built-in one does the rest."""
    grades: list[Grade] = []
    fallback = None
    if attempts and settings.grader != "builtin":
        grader = _by_model if settings.grader == "model" else _by_llm
        try:
            for given in grader(attempts, settings):
                grades.append(given)
        except ProblemError as problem:
            fallback = joined(*problem.messages)
        except Exception as error:  # model libraries raise anything; no answer may be lost to it
            log.debug("The %s grader failed", settings.grader, exc_info=True)
            fallback = msg(
                "The {grader} grader failed ({kind}).",
                grader=settings.grader,
                kind=type(error).__name__,
            )
    rest = attempts[len(grades) :]
    return grades + [replace(_by_builtin(attempt), fallback=fallback) for attempt in rest]


def is_a_real_answer(attempt: Attempt) -> bool:
    """As opposed to "I don't know" or the question copied back, whatever colour it was given."""
    return not any(f.kind in ("no_answer", "copied_question") for f in _by_builtin(attempt).faults)


def _by_builtin(attempt: Attempt) -> Grade:
    try:
        return grade_of(evidence_of(attempt), fitted_weights()["builtin"], "builtin")
    except Exception:  # one strange answer must not stop the others from being graded
        log.exception("An answer could not be read")
        return Grade(0, False, "builtin")


def _by_model(attempts: Sequence[Attempt], settings: Grading) -> Iterator[Grade]:
    from canvas_daemon.grading.model import inferred_evidence
    from canvas_daemon.grading.nli import load_model

    for evidence in inferred_evidence(attempts, load_model(settings.model.name).infer):
        yield grade_of(evidence, fitted_weights()["model"], "model")


def _by_llm(attempts: Sequence[Attempt], settings: Grading) -> Iterator[Grade]:
    from canvas_daemon.grading.llm import connect, grade_by_llm

    with connect(settings.llm) as client:
        for attempt in attempts:
            if is_accepted(attempt) or not attempt.answer.strip():  # no model may overrule these
                yield replace(_by_builtin(attempt), grader="llm")
            else:
                yield grade_by_llm(attempt, client, settings.llm)
