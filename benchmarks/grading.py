"""How well a grader agrees with people, on questions that its weights were not fitted to.

python benchmarks/grading.py builtin|model [--model NAME]
"""

import argparse
import time
import zlib
from difflib import SequenceMatcher
from statistics import fmean, quantiles

from grading_data import DEFAULT_MODEL, HELD_OUT, SEMEVAL, Example, examples_for
from grading_fit import fit

from canvas_daemon.config.schema import Grading
from canvas_daemon.grading.grade import PASS_LINE, Attempt, Grade
from canvas_daemon.grading.graders import fitted_weights, grade, grade_of

FOLDS = 5
DIFF_LINES = [line / 20 for line in range(4, 20)]


def fold_of(example: Example) -> int:
    return zlib.crc32(example.question_id.encode()) % FOLDS


def cross_validated(examples: list[Example], fitted_on: list[Example], grader: str) -> list[Grade]:
    """Held-out cases get the weights that ship; the rest, weights fitted without their fold."""
    weights = [fit([e for e in fitted_on if fold_of(e) != fold], grader) for fold in range(FOLDS)]
    shipped = fitted_weights()[grader]
    return [
        grade_of(e.evidence, shipped if e.source == HELD_OUT else weights[fold_of(e)], grader)
        for e in examples
    ]


def likeness(attempt: Attempt) -> float:
    answer = attempt.answer.casefold().strip()
    backs = (attempt.reference, *attempt.other_references)
    return max(SequenceMatcher(None, back.casefold().strip(), answer).ratio() for back in backs)


def baselines(examples: list[Example]) -> dict[str, list[Grade]]:
    """The diff is given the line that suits each source best, which flatters it."""
    rows = [(e, likeness(e.attempt)) for e in examples]
    lines = {
        source: max(
            DIFF_LINES,
            key=lambda line: sum((r >= line) == e.right for e, r in rows if e.source == source),
        )
        for source in {e.source for e in examples}
    }
    return {
        "exact match": [Grade(100 * (r == 1), False, "") for _, r in rows],
        "character diff": [Grade(100 * (r >= lines[e.source]), False, "") for e, r in rows],
    }


def report(name: str, examples: list[Example], grades: list[Grade]) -> None:
    print(f"\n{name:16} answers accuracy macro-F1 wrong-passed   sure sure-accuracy")
    groups = {source: (source,) for source in sorted({e.source for e in examples})}
    for group, sources in (groups | {"semeval": SEMEVAL}).items():
        rows = [
            (e.right, given.score >= PASS_LINE, given.sure)
            for e, given in zip(examples, grades, strict=True)
            if e.source in sources
        ]
        agreed = [right == passed for right, passed, _ in rows]
        sure = [right == passed for right, passed, is_sure in rows if is_sure]
        hits = [sum(right == passed == side for right, passed, _ in rows) for side in (True, False)]
        f1 = fmean(2 * hit / (2 * hit + agreed.count(False)) for hit in hits)
        let_through = fmean(passed for right, passed, _ in rows if not right)
        print(
            f"{group:16} {len(rows):7} {fmean(agreed):8.3f} {f1:8.3f} {let_through:12.3f}"
            + (f" {len(sure) / len(rows):6.3f} {fmean(sure):13.3f}" if sure else "")
        )


def report_time(examples: list[Example]) -> None:
    """In a scattered order, so that an answer does not find its card already parsed."""
    times = []
    for example in sorted(examples, key=lambda e: zlib.crc32(e.attempt.answer.encode()))[:2000]:
        start = time.process_time()
        grade([example.attempt], Grading())
        times.append(1000 * (time.process_time() - start))
    cuts = quantiles(times, n=100)
    print(f"\nCPU ms: mean {fmean(times):.2f}, median {cuts[49]:.2f}, p95 {cuts[94]:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grader", choices=["builtin", "model"])
    parser.add_argument("--model", default=DEFAULT_MODEL, help="graded with the default's weights")
    arguments = parser.parse_args()
    grader, model = arguments.grader, arguments.model
    fitted_on = examples_for(grader, held_out=True)
    examples = fitted_on if model == DEFAULT_MODEL else examples_for(grader, True, model)
    report(grader, examples, cross_validated(examples, fitted_on, grader))
    if grader == "builtin":
        for name, grades in baselines(examples).items():
            report(name, examples, grades)
        report_time(examples)
