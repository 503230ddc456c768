"""Everything that can be said of an attempt before any weights are applied."""

import re

from msgspec import Struct

from canvas_daemon.grading.builtin.alignment import size_of
from canvas_daemon.grading.builtin.faults import admits_doubt, evasion
from canvas_daemon.grading.builtin.features import features_of, replaced
from canvas_daemon.grading.builtin.pairing import Pairing
from canvas_daemon.grading.builtin.spelling import is_lookalike, short_forms
from canvas_daemon.grading.builtin.variants import LONG_NOTE, Shape, Variant, variants_of
from canvas_daemon.grading.grade import Attempt, Fault
from canvas_daemon.grading.text.formulas import formula_in, is_formula, same_formula
from canvas_daemon.grading.text.markup import fold, plain
from canvas_daemon.grading.text.terms import terms_of


class Evidence(Struct, frozen=True):
    """`right` is the ruling where a rule decides, and None where the features must be weighed."""

    right: bool | None
    completeness: float  # 0 to 1
    missing: tuple[str, ...] = ()
    faults: tuple[Fault, ...] = ()
    doubtful: bool = False  # never to be called sure
    contradicted: bool = False  # by a model, which shared words must not outvote
    best_score: int = 100
    shape: Shape = "fact"
    features: dict[str, float] = {}


def evidence_of(attempt: Attempt) -> Evidence:
    question, answer = plain(attempt.question), plain(attempt.answer)
    backs = (attempt.reference, *attempt.other_references)
    if is_accepted(attempt):
        return Evidence(True, 1)
    variants = [variant for back in backs for variant in variants_of(question, back)]
    if _spelling(answer) == _spelling(question):
        return Evidence(False, 0, faults=(Fault("copied_question", answer),))
    evasions = [evasion(question, variant.text, answer) for variant in variants]
    if (decided := _as_formula(variants, answer)) and (decided.right or not all(evasions)):
        return decided
    if evasions and evasions[0] and all(evasions):
        return Evidence(False, 0, faults=(evasions[0],))

    pairings = [Pairing(question, r, answer) for r in variants if terms_of(r.text)]
    if not pairings or not terms_of(answer):  # a back that is only a picture, say
        return Evidence(False, 0, doubtful=True)
    best = _most_fitting(pairings)
    nearest = (p.variant.text for p in pairings if p.merit >= best.merit)
    if not best.faults and all(is_lookalike(question, back, answer) for back in nearest):
        return Evidence(False, best.completeness(), (best.variant.text,), doubtful=True)
    aligned, (right, doubtful) = best.alignment, best.ruling()
    if right is False and not best.faults and _is_attested(best, pairings):
        right = None
    if not right and (main := _main_points(pairings)):
        return main
    features = features_of(aligned, best.faults) | {
        "mean_recall": sum(p.alignment.recall for p in pairings) / len(pairings),
        "best_recall": max(p.alignment.recall for p in pairings),
        "mean_precision": sum(p.alignment.precision for p in pairings) / len(pairings),
        "faults_elsewhere": sum(bool(p.faults) for p in pairings) / len(pairings),
    }
    doubtful |= best.shape == "fact" and not (best.faults or aligned.recall)
    doubtful |= admits_doubt(answer) and not admits_doubt(best.variant.text)
    # After the main points of a note, what is missing is the rest of the note.
    told = pairings[0].alignment if best.variant.best_score < 100 else aligned
    return Evidence(
        right,
        completeness=best.completeness(),
        missing=told.missing(),
        faults=best.faults,
        doubtful=doubtful,
        best_score=best.variant.best_score,
        shape=best.shape,
        features=features,
    )


def _most_fitting(pairings: list[Pairing]) -> Pairing:
    """A fault against one back is no fault if another back fits about as well without one."""
    best = max(pairings, key=lambda pairing: pairing.merit)
    faultless = [p for p in pairings if not p.faults and p.likeness >= 0.7 * best.likeness]
    if best.faults and faultless and (best.alignment.extra or best.alignment.lacking):
        return max(faultless, key=lambda pairing: pairing.merit)
    return best


def _is_attested(best: Pairing, pairings: list[Pairing]) -> bool:
    """A word that differs from one back is no mistake if another back uses it."""
    strangers = [{term.start for term in p.alignment.extra} for p in pairings]
    return bool(best.alignment.extra) and not set.intersection(*strangers)


def _main_points(pairings: list[Pairing]) -> Evidence | None:
    """A pass for an answer that is drawn from a long note and has its gist, or a third of it."""
    whole = pairings[0].alignment
    if size_of(whole.back) <= LONG_NOTE or whole.precision < 0.6 or whole.recall > 0.6:
        return None
    if whole.back_text.count(";") > whole.back_text.count("。") + whole.back_text.count(". "):
        return None  # a list, however long, is wanted whole
    gists = [p for p in pairings if p.variant.best_score < 100] or pairings[:1]
    best = max(gists, key=lambda pairing: pairing.alignment.recall)
    gist = best.alignment.recall
    if best.faults or (gist < 0.5 and whole.recall < 0.3):
        return None
    completeness = min(1, max(gist, 2 * whole.recall))
    doubtful = completeness < 0.7 or bool(replaced(best.alignment)) or bool(pairings[0].faults)
    return Evidence(True, completeness, whole.missing(), doubtful=doubtful, best_score=79)


def is_accepted(attempt: Attempt) -> bool:
    """Is the answer a back, or one that the learner has passed, but for its formatting?"""
    backs = (attempt.reference, *attempt.other_references)
    return bool(attempt.answer.strip()) and any(_is_same(attempt, back) for back in backs)


def _is_same(attempt: Attempt, back: str) -> bool:
    if attempt.answer.strip() == back.strip():
        return True
    question, back, answer = plain(attempt.question), plain(back), plain(attempt.answer)
    spelling = _spelling(answer)
    if spelling in map(_spelling, short_forms(question, back)):
        return True
    return "" != spelling == _spelling(back) and not is_lookalike(question, back, answer)


def _spelling(text: str) -> str:
    return re.sub(r"(?<!\d)\s+|\s+(?!\d)|[.。?]$", "", fold(text))


def _as_formula(variants: list[Variant], answer: str) -> Evidence | None:
    """A ruling, if the answer and a back are both formulas that can be worked out."""
    given = formula_in(answer)
    backs = [formula_in(variant.text) for variant in variants if is_formula(variant.text)]
    agreements = [same_formula(back, given) for back in backs if back and given]
    if any(agreements):
        return Evidence(True, 1)
    if (
        False in agreements
        and len(backs) == len(variants)
        and (is_formula(answer) or not re.search("[a-zA-Z]{3}", answer))
    ):
        return Evidence(False, 0, faults=(Fault("formula", answer),))
    return None
