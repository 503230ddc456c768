"""Settings for grading typed answers."""

from typing import Annotated, Literal

from msgspec import Meta

from canvas_daemon.config.types import Seconds, Section, Text, must_be


class Model(Section, frozen=True):
    name: Annotated[
        str, Meta(min_length=1, extra=must_be("a Hugging Face model name or the path of a folder"))
    ] = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"


class Llm(Section, frozen=True):
    url: Annotated[
        str,
        Meta(pattern=r"^https?://\S+$", extra=must_be('a URL, like "http://localhost:11434/v1"')),
    ] = "http://localhost:11434/v1"
    model: Annotated[str, Meta(min_length=1, extra=must_be("the name of a model"))] | None = None
    key_env: Text = "CANVAS_DAEMON_LLM_KEY"
    timeout_seconds: Annotated[
        float, Meta(gt=0, le=600, extra=must_be("a number of seconds up to 600"))
    ] = 60


class Grading(Section, frozen=True):
    grader: Literal["builtin", "model", "llm"] = "builtin"
    best_rating: Literal["easy", "good"] = "easy"
    unsure: Literal["hard", "ask"] = "hard"
    rest_seconds: Seconds = 15
    model: Model = Model()
    llm: Llm = Llm()
