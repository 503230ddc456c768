"""Every refusal has one shape: what is wrong, what to do, and the field at fault."""

import json
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from canvas_daemon.api.completion import DormantCardError, KeyReusedError
from canvas_daemon.errors import ProblemError
from canvas_daemon.journal.cards import AmbiguousCardError, UnknownCardError

_SEE_DOCS = "See /docs for the routes and what they take."
_STATUS_AND_FIELD: dict[type[ProblemError], tuple[int, str]] = {
    UnknownCardError: (404, "node_id"),
    AmbiguousCardError: (409, "node_id"),
    DormantCardError: (409, "node_id"),
    KeyReusedError: (409, "Idempotency-Key"),
}


class Refusal(BaseModel):
    detail: str
    remedy: str
    field: str | None = Field(description="The field, parameter or header at fault.")


def refusals(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Refusal} for status in statuses}


def refusal(
    status: int,
    detail: str,
    remedy: str,
    field: str | None = None,
    headers: Mapping[str, str] | None = None,
) -> Response:
    # ASCII, because what was sent may hold half of a surrogate pair.
    body = json.dumps({"detail": detail, "remedy": remedy, "field": field})
    return Response(body, status, headers, "application/json")


def explain_refusals(app: FastAPI) -> None:
    @app.exception_handler(ProblemError)
    async def problem(_: Request, error: ProblemError) -> Response:
        status, field = _STATUS_AND_FIELD.get(type(error), (503, None))
        return refusal(status, error.what, error.remedy, field)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        faults = [(_field(each["loc"]), each["msg"]) for each in error.errors()]
        detail = " ".join(f"{field}: {message}." for field, message in faults)
        field = faults[0][0]
        as_json = "Send a JSON object, with `Content-Type: application/json`."
        return refusal(422, detail, as_json if field == "body" else _SEE_DOCS, field)

    @app.exception_handler(HTTPException)
    async def no_route(_: Request, error: HTTPException) -> Response:
        field = "body" if error.status_code == 400 else None
        return refusal(error.status_code, f"{error.detail}.", _SEE_DOCS, field, error.headers)


def _field(location: tuple[str | int, ...]) -> str:
    return [part for part in location if isinstance(part, str)][:2][-1]
