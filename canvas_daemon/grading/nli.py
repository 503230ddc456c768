"""A natural language inference model on the CPU. Needs the `model` extra."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from canvas_daemon.errors import ProblemError

_BATCH = 16  # pairs of like length; DeBERTa has a large fixed cost for each batch
_MAX_TOKENS = 256


class Inference(NamedTuple):
    """What a premise says of a hypothesis, as probabilities. The rest is neutral."""

    entailment: float
    contradiction: float


class NliModel:
    def __init__(self, name: str) -> None:
        try:
            import torch
            from transformers import AutoModelForSequenceClassification, AutoTokenizer
        except ImportError as error:
            raise ProblemError(
                "The local model needs packages that are not installed.",
                'Run pip install ".[model]" in the canvas-daemon folder.',
            ) from error

        folder = Path(name).expanduser()
        source = str(folder) if folder.is_dir() else name

        def load(offline: bool) -> None:
            self._tokenizer = AutoTokenizer.from_pretrained(source, local_files_only=offline)
            # Safetensors only: a pickled checkpoint can run code when it is opened.
            self._network = AutoModelForSequenceClassification.from_pretrained(
                source, local_files_only=offline, use_safetensors=True, dtype=torch.float32
            ).eval()

        try:
            try:
                load(offline=True)  # once it is here, no request leaves the machine
            except (OSError, ValueError):
                load(offline=False)  # the Hub's client draws the progress bar
        except (OSError, ValueError) as error:
            raise ProblemError(
                "The model {name} could not be loaded ({kind}).",
                "Check grading.model.name, and the network if this is its first use. A model "
                "needs safetensors weights and a tokenizer.json.",
                name=name,
                kind=type(error).__name__,
            ) from error

        labels = {label.lower(): at for at, label in self._network.config.id2label.items()}
        if not set(Inference._fields) <= labels.keys():
            raise ProblemError(
                "The model {name} has no entailment and contradiction labels.",
                "Set grading.model.name to an NLI model.",
                name=name,
            )
        self._columns = [labels[field] for field in Inference._fields]

    def infer(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        """One inference for each (premise, hypothesis)."""
        import torch

        found: dict[tuple[str, str], Inference] = {}
        by_length = sorted(dict.fromkeys(pairs), key=lambda pair: len("".join(pair).encode()))
        for start in range(0, len(by_length), _BATCH):
            batch = by_length[start : start + _BATCH]
            tokens = self._tokenizer(
                [premise for premise, _ in batch],
                [hypothesis for _, hypothesis in batch],
                padding=True,
                truncation=True,
                max_length=_MAX_TOKENS,
                return_tensors="pt",
            )
            with torch.inference_mode():
                rows = self._network(**tokens).logits.softmax(-1)[:, self._columns].tolist()
            found.update(zip(batch, map(Inference._make, rows), strict=True))
        return [found[pair] for pair in pairs]


@lru_cache(maxsize=1)
def load_model(name: str) -> NliModel:
    """Loading takes seconds and gigabytes, so a process keeps the model that it last used."""
    return NliModel(name)
