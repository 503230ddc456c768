"""The routes. Each opens the journal afresh and calls what the commands call."""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Depends, Header, Path, Query, Security
from fastapi.security import HTTPBearer

from canvas_daemon import clock
from canvas_daemon.api import completion, models
from canvas_daemon.personalising.weights import optimise_now
from canvas_daemon.reports import lists
from canvas_daemon.reports.schedule import schedule_of
from canvas_daemon.workspace.setup import Setup
from canvas_daemon.workspace.workspace import Workspace

_Name = Annotated[str, Path(max_length=models.LONGEST_NAME, description=models.NAME_HELP)]
_Trigger = Annotated[
    str, Query(pattern=r"^((trigger_)?[1-4])?$", description="1 to 4, or trigger_1 to trigger_4.")
]
_Days = Annotated[int, Query(ge=1, le=36500, description="Study days, today among them.")]
_Key = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        min_length=1,
        max_length=255,
        description="A request that is sent again with the same key counts once.",
    ),
]


def review_routes(current_setup: Callable[[], Setup], on_write: Callable[[], None]) -> APIRouter:
    # `Guard` checks the token. This only tells OpenAPI about it.
    bearer = Security(HTTPBearer(auto_error=False))
    router = APIRouter(
        prefix="/api/review", dependencies=[bearer], responses=refusals(400, 401, 413, 422, 503)
    )

    @router.get("/due", response_model=list[models.DueCard])
    def due(trigger_type: _Trigger = "") -> object:
        """The cards that are due today: all, or those of one trigger."""
        with Workspace(current_setup()) as workspace:
            rows = lists.due(workspace.journal, workspace.setup.config.triggers, clock.now())
        return [row for row in rows if trigger_type[-1:] in ("", str(row.trigger))]

    @router.post(
        "/complete",
        response_model=models.Completed,
        responses=refusals(404, 409),
        dependencies=[_one_at_a_time()],
    )
    def complete(score: models.Score, key: _Key = None) -> object:
        """Record a review."""
        taken = None if score.response_time_ms is None else round(score.response_time_ms)
        setup, now = current_setup(), clock.now()
        with Workspace(setup) as workspace, workspace.writing(now) as journal:
            completed = completion.complete(
                journal, setup, score.node_id, int(score.user_score), taken, key, now
            )
        on_write()
        return completed

    @router.get("/schedule/{node_id}", response_model=models.Schedule, responses=refusals(404, 409))
    def schedule(node_id: _Name) -> object:
        """A card's memory state and milestones, and the interval that each rating would give."""
        with Workspace(current_setup()) as workspace:
            journal, triggers = workspace.journal, workspace.setup.config.triggers
            return schedule_of(
                journal.cards.one_named(node_id), journal.scheduler, triggers, clock.now()
            )

    @router.get(
        "/history/{node_id}", response_model=list[models.PastReview], responses=refusals(404, 409)
    )
    def history(node_id: _Name, days: _Days = 30) -> object:
        """A card's reviews, oldest first."""
        with Workspace(current_setup()) as workspace:
            return lists.history(workspace.journal, node_id, days, clock.now())

    @router.post("/optimize", response_model=models.Optimised, dependencies=[_one_at_a_time()])
    def optimize() -> object:
        """Fit the FSRS weights, and adopt them if they predict better."""
        with Workspace(current_setup()) as workspace:
            result = optimise_now(workspace, clock.now())
        on_write()
        return msgspec.to_builtins(result)

    return router


def _one_at_a_time() -> Any:
    """Requests queue without a thread each, so that reads are not kept waiting behind them."""
    lock = asyncio.Lock()

    async def turn() -> AsyncIterator[None]:
        async with lock:
            yield

    return Depends(turn)


def refusals(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": models.Refusal} for status in statuses}
