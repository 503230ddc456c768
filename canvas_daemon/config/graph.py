"""Settings for the graph."""

from typing import Annotated, Literal

from msgspec import Meta

from canvas_daemon.config.types import Section, Text, must_be


class Graph(Section, frozen=True):
    backend: Literal["embedded", "neo4j"] = "embedded"
    uri: Annotated[
        str,
        Meta(
            pattern=r"^(bolt|neo4j)(\+s|\+ssc)?://[^\s@]+$",
            extra=must_be('an address without a password, like "bolt://localhost:7687"'),
        ),
    ] = "bolt://localhost:7687"
    user: Text = "neo4j"
    password_env: Text = "NEO4J_PASSWORD"
    database: Text = "neo4j"
    timeout_seconds: Annotated[
        float, Meta(gt=0, le=600, extra=must_be("a number of seconds up to 600"))
    ] = 30
    embedding_model: (
        Annotated[
            str,
            Meta(min_length=1, extra=must_be("a Hugging Face model name or the path of a folder")),
        ]
        | None
    ) = None
