"""A Graphiti client that cannot call out. Left to itself, Graphiti builds three for OpenAI."""

from typing import Any, NoReturn

from graphiti_core import Graphiti
from graphiti_core.cross_encoder.client import CrossEncoderClient
from graphiti_core.driver.driver import GraphDriver
from graphiti_core.llm_client.client import LLMClient

from canvas_daemon.graph.embedding import Embedder


class _NoModel(LLMClient, CrossEncoderClient):
    async def _generate_response(self, *_: Any, **__: Any) -> NoReturn:
        raise NotImplementedError("This client has no language model.")

    async def rank(self, query: str, passages: list[str]) -> NoReturn:
        raise NotImplementedError("This client has no reranking model.")


def offline_client(driver: GraphDriver, embedder: Embedder) -> Graphiti:
    none = _NoModel(config=None)
    return Graphiti(graph_driver=driver, embedder=embedder, llm_client=none, cross_encoder=none)
