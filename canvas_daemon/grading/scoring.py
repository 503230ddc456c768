"""Evidence to a grade: first right or wrong, then how complete."""

from collections.abc import Mapping
from functools import cache
from math import exp
from pathlib import Path

import msgspec

from canvas_daemon.grading.builtin.evidence import Evidence
from canvas_daemon.grading.grade import PASS_LINE, Grade

WEIGHTS_FILE = Path(__file__).with_name("weights.json")  # written by benchmarks/grading_fit.py


class Weights(msgspec.Struct, frozen=True):
    """A logistic regression for one shape of back, and the chances at which it decides."""

    bias: float
    features: dict[str, float]
    right_from: float
    sure_right_from: float
    sure_wrong_below: float

    def chance(self, features: Mapping[str, float]) -> float:
        odds = self.bias + sum(weight * features[name] for name, weight in self.features.items())
        return 1 / (1 + exp(-odds))


@cache
def fitted_weights() -> dict[str, dict[str, Weights]]:
    """By grader, then by shape of back."""
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, dict[str, Weights]])


def grade_of(evidence: Evidence, weights: Mapping[str, Weights], grader: str) -> Grade:
    right, sure, completeness = evidence.right, True, evidence.completeness
    if right is None:
        fitted = weights[evidence.shape]
        chance = fitted.chance(evidence.features)
        right = chance >= fitted.right_from
        sure = chance >= fitted.sure_right_from or chance < fitted.sure_wrong_below
        if right and evidence.contradicted:
            right = sure = False
    if right:
        score = score_of(True, completeness, evidence.best_score)
    else:
        score = score_of(False, completeness / 3 if evidence.faults else completeness)
    sure = sure and not evidence.doubtful
    return Grade(score, sure, grader, evidence.missing, () if right else evidence.faults)


def score_of(right: bool, completeness: float, best_score: int = 100) -> int:
    """A pass is Hard up to two thirds of the back, Good at three quarters, Easy at nine tenths."""
    if right:
        return PASS_LINE + round((best_score - PASS_LINE) * completeness**3)
    return round((PASS_LINE - 1) * completeness)
