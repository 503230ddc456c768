"""Labelled answers for the grading benchmark and the fit, and a cache of the model's inferences."""

import json
import os
import tempfile
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from canvas_daemon.config.schema import Model
from canvas_daemon.grading.builtin.evidence import Evidence, evidence_of
from canvas_daemon.grading.grade import Attempt
from canvas_daemon.grading.model import Inference, inferred_evidence, load_model

HERE = Path(__file__).parent
PUBLIC = Path(os.environ.get("CANVAS_DAEMON_DATA", HERE.parents[1] / "shared" / "data")) / "answers"
CACHE = Path(tempfile.gettempdir()) / "canvas-daemon-nli"
DEFAULT_MODEL = Model().name
SEMEVAL = ("beetle", "scientsbank")
HELD_OUT = "held_out"


class Example(NamedTuple):
    source: str
    question_id: str
    attempt: Attempt
    right: bool
    evidence: Evidence


def examples_for(grader: str, held_out: bool = False, model: str = DEFAULT_MODEL) -> list[Example]:
    """The model takes about a second an answer, so it sees every eighth SemEval one, and no ADS."""
    steps = {"nq301": 1, "le_zh": 1} | dict.fromkeys(SEMEVAL, 8 if grader == "model" else 1)
    files = {name: PUBLIC / f"{name}.jsonl" for name in steps}
    files["cases"] = HERE / "grading_cases.jsonl"
    if grader == "builtin":
        files["ads_zh"] = PUBLIC / "ads_zh.jsonl"
    if held_out:
        files[HELD_OUT] = HERE / "grading_cases_held_out.jsonl"
    rows = [
        (name, json.loads(line))
        for name, path in files.items()
        for line in path.read_text("utf-8").rstrip().split("\n")[:: steps.get(name, 1)]
    ]
    attempts = [
        Attempt(r["question"], r["reference"], r["answer"], tuple(r.get("other_references", ())))
        for _, r in rows
    ]
    if grader == "model":
        evidence = inferred_evidence(attempts, partial(cached_inferences, model))
    else:
        evidence = [evidence_of(attempt) for attempt in attempts]
    return [
        Example(name, row["question_id"], attempt, row["label"] == "correct", found)
        for (name, row), attempt, found in zip(rows, attempts, evidence, strict=True)
    ]


def cached_inferences(model, pairs):
    CACHE.mkdir(exist_ok=True)
    path = CACHE / f"{quote(model, safe='')}.jsonl"
    rows = map(json.loads, path.read_text().splitlines()) if path.exists() else ()
    known = {(premise, hypothesis): Inference(*rest) for premise, hypothesis, *rest in rows}
    if new := [pair for pair in pairs if pair not in known]:
        known |= zip(new, load_model(model).infer(new), strict=True)
        with path.open("a") as cache:
            cache.writelines(json.dumps([*pair, *known[pair]]) + "\n" for pair in new)
    return [known[pair] for pair in pairs]
