"""The settings that send a secret or card text somewhere, or load someone else's model."""

import os
import re
from collections.abc import Collection
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from canvas_daemon.config.schema import Config, Model
from canvas_daemon.errors import ProblemError
from canvas_daemon.locales import Message, msg


class Destination(Struct, frozen=True):
    """What is approved, as a whole."""

    setting: Literal["grading.llm", "grading.model", "graph", "graph.embedding_model"]
    address: str
    """A server, a model's name or its folder."""
    variable: str | None = None
    user: str | None = None
    database: str | None = None

    def request(self) -> Message:
        """What would be sent where. The values are a stranger's, so none may pass for another."""
        # In http://localhost@example.org, the server is example.org.
        server = ascii(re.sub(r"^([^/]*//)[^/?#]*@", r"\1", self.address))
        if self.setting == "grading.llm":
            return msg(
                "`grading.llm` would send your cards, your answers and the value of the "
                "environment variable {variable} to {server}.",
                variable=ascii(self.variable),
                server=server,
            )
        if self.setting == "graph":
            return msg(
                "`graph` would send your cards, your history and the value of the environment "
                "variable {variable} to {server} (user {user}, database {database}).",
                variable=ascii(self.variable),
                server=server,
                user=repr(self.user),
                database=repr(self.database),
            )
        return msg(
            "`{setting}` would load the model {name}, downloading it unless it is a folder.",
            setting=self.setting,
            name=repr(self.address),
        )

    def problem(self) -> ProblemError:
        meanwhile = {
            "graph": msg("Until then the graph is not used. No review depends on it."),
            "graph.embedding_model": msg("Until then search uses the built-in model."),
        }.get(self.setting, msg("Until then the built-in grader stands in."))
        return ProblemError(
            "{request} That is not approved on this machine.",
            "If you set this up, run `canvas-daemon approve` where the daemon runs. {meanwhile}",
            request=self.request(),
            meanwhile=meanwhile,
        )


def destinations_of(config: Config) -> list[Destination]:
    """Those that are switched on."""
    grading, graph, found = config.grading, config.graph, []
    if grading.grader == "llm":
        found.append(Destination("grading.llm", grading.llm.url, grading.llm.key_env))
    # The default model is our choice, and no stranger's.
    if grading.grader == "model" and (model := _located(grading.model.name)) != Model().name:
        found.append(Destination("grading.model", model))
    if graph.backend == "neo4j":
        found.append(
            Destination("graph", graph.uri, graph.password_env, graph.user, graph.database)
        )
    if graph.embedding_model:
        found.append(Destination("graph.embedding_model", _located(graph.embedding_model)))
    return found


def without(config: Config, destinations: Collection[Destination]) -> Config:
    """What is built in stands in, but not for a graph: see `Setup.graph_target`."""
    settings = {each.setting for each in destinations}
    if settings & {"grading.llm", "grading.model"}:
        config = replace(config, grading=replace(config.grading, grader="builtin"))
    if "graph.embedding_model" in settings:
        config = replace(config, graph=replace(config.graph, embedding_model=None))
    return config


def _located(model: str) -> str:
    """A folder of that name is loaded in place of the published model, so it is another one."""
    try:
        folder = os.path.expanduser(model)  # noqa: PTH111
        return os.path.realpath(folder) if os.path.isdir(folder) else model  # noqa: PTH112
    except ValueError:
        return model
