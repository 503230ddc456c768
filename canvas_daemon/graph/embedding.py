"""Text to vectors: hashed words, or a sentence-embedding model if the learner names one."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from graphiti_core.embedder.client import EmbedderClient

from canvas_daemon.config.graph import Graph
from canvas_daemon.errors import ProblemError
from canvas_daemon.graph.words import hashed

_HASHED = "hashed-words-1"  # A new number makes every graph embed its cards again.
# On a server, Graphiti's default size lets a stock client run its hybrid search. In a file,
# vectors of that size would be half the cost of a rebuild.
_DIMENSIONS = {"neo4j": 1024, "embedded": 512}
_TEXTS_AT_ONCE = 32
_MOST_TOKENS = 256


class Embedder(EmbedderClient):
    """A model is loaded at its first use, so recording a review never waits for one."""

    def __init__(self, settings: Graph) -> None:
        self.model = settings.embedding_model
        self.name = self.model or _HASHED
        self._dimensions = _DIMENSIONS[settings.backend]

    def embed(self, texts: list[str]) -> list[list[float]]:
        if self.model is None:
            return [hashed(text, self._dimensions) for text in texts]
        return [
            vector
            for start in range(0, len(texts), _TEXTS_AT_ONCE)
            for vector in _mean_pooled(self.model, texts[start : start + _TEXTS_AT_ONCE])
        ]

    async def create(self, input_data: Any) -> list[float]:
        return self.embed([input_data] if isinstance(input_data, str) else input_data)[0]


def _mean_pooled(model: str, texts: list[str]) -> list[list[float]]:
    tokenizer, network = _load(model)
    tokens = tokenizer(
        texts, padding=True, truncation=True, max_length=_MOST_TOKENS, return_tensors="pt"
    )
    sums = (network(**tokens).last_hidden_state * tokens["attention_mask"].unsqueeze(-1)).sum(1)
    vectors: list[list[float]] = (sums / sums.norm(dim=1, keepdim=True)).tolist()
    return vectors


@lru_cache(maxsize=1)
def _load(model: str) -> tuple[Any, Any]:
    try:
        from transformers import AutoModel, AutoTokenizer
    except ImportError:
        raise ProblemError(
            "graph.embedding_model needs packages that are not installed.",
            'Run pip install ".[model]" in the canvas-daemon folder, or remove the setting.',
        ) from None

    folder = Path(model).expanduser()
    source = str(folder) if folder.is_dir() else model
    for offline in (True, False):  # Once the model is here, no request leaves the machine.
        try:
            tokenizer = AutoTokenizer.from_pretrained(source, local_files_only=offline)
            # Safetensors only: a pickled checkpoint can run code when it is opened.
            network = AutoModel.from_pretrained(
                source, local_files_only=offline, use_safetensors=True
            )
        except (OSError, ValueError):
            continue
        return tokenizer, network.eval().requires_grad_(False)
    raise ProblemError(
        "The embedding model {model} could not be loaded.",
        "Check graph.embedding_model, and the network if this is its first use.",
        model=model,
    )
