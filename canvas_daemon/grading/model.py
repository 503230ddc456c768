"""The local model's grader: the built-in evidence, weighed together with what NLI infers."""

import re
from collections.abc import Callable, Sequence
from math import log

from msgspec.structs import replace
from rapidfuzz import fuzz, utils

from canvas_daemon.grading.builtin.evidence import Evidence, evidence_of
from canvas_daemon.grading.grade import Attempt
from canvas_daemon.grading.nli import Inference

Infer = Callable[[Sequence[tuple[str, str]]], list[Inference]]

_SENTENCE_END = re.compile(r"(?<=[.?!])\s+|(?<=[。？！])")


def inferred_evidence(attempts: Sequence[Attempt], infer: Infer) -> list[Evidence]:
    """The model is asked only where no rule decides: it is poor at numbers and typos."""
    evidence = [evidence_of(attempt) for attempt in attempts]
    undecided = [at for at, found in enumerate(evidence) if _is_open(found)]
    inferences = infer([pair for at in undecided for pair in _pairs_of(attempts[at])])
    for at, forward, backward in zip(undecided, inferences[::2], inferences[1::2], strict=True):
        features = {
            "implies_back": forward.entailment,
            "implies_back_odds": _log_odds(forward.entailment),
            "follows_from_back": backward.entailment,
            "follows_from_back_odds": _log_odds(backward.entailment),
            "contradicts": max(forward.contradiction, backward.contradiction),
            "contradicts_odds": _log_odds(forward.contradiction),
        }
        found = evidence[at]
        # A paraphrase is complete without the back's words, though never enough so for Easy.
        completeness = max(found.completeness, 0.75 * forward.entailment)
        denied = features["contradicts"] > 0.5 and forward.entailment < 0.1
        evidence[at] = replace(
            found,
            right=True if found.right is False and forward.entailment > 0.9 else found.right,
            features=found.features | features,
            completeness=completeness,
            contradicted=denied and found.shape == "prose",
        )
    return evidence


def _is_open(found: Evidence) -> bool:
    """A word changed fails by rule, in doubt. The model can tell a synonym from a mistake."""
    suspected = found.right is False and found.doubtful and not found.faults
    return found.right is None or (suspected and bool(found.features))


def _pairs_of(attempt: Attempt) -> tuple[tuple[str, str], tuple[str, str]]:
    """Does the answer imply the back, and does the back imply the answer?"""
    reference = max(
        (attempt.reference, *attempt.other_references),
        key=lambda back: fuzz.token_set_ratio(
            back, attempt.answer, processor=utils.default_process
        ),
    )
    # "Celsius" alone states nothing, so both sides follow the last sentence of the question.
    asked = _SENTENCE_END.split(attempt.question.strip().rstrip(".?!。？！"))[-1][-200:]
    answer, back = f"{asked}? {attempt.answer}", f"{asked}? {reference}"
    return (answer, back), (back, answer)


def _log_odds(chance: float) -> float:
    """Scaled to about -1 to 1, like the other features."""
    return log((chance + 1e-4) / (1 - chance + 1e-4)) / 6
