"""The one call that grades, whichever grader is chosen."""

from collections.abc import Sequence

from rapidfuzz import fuzz, utils

from canvas_daemon.config.grading import Grading
from canvas_daemon.grading.grade import Attempt, Grade


def grade(attempts: Sequence[Attempt], settings: Grading) -> list[Grade]:
    fallback = None if settings.grader == "builtin" else "That grader is not available."
    grades = []
    for attempt in attempts:
        likeness = max(
            fuzz.token_sort_ratio(attempt.answer, reference, processor=utils.default_process)
            for reference in (attempt.reference, *attempt.other_references)
        )
        score = round(max(0, 2 * likeness - 100))
        missing = () if score >= 80 else (attempt.reference,)
        grades.append(Grade(score, not 20 < score < 80, "builtin", missing, (), fallback))
    return grades
