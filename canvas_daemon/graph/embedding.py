"""Text to vectors."""

from canvas_daemon.graph.words import hashed

HASHED = "hashed-words-1"


class Embedder:
    def __init__(self, model: str | None = None) -> None:
        self.name = HASHED

    def embed(self, texts: list[str]) -> list[list[float]]:
        return [hashed(text) for text in texts]
