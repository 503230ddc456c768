"""What the routes take and give, as OpenAPI shows it."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from canvas_daemon.reports.schedule import State
from canvas_daemon.study.facts import Basis

NAME_HELP = "A canvas node id, or a card id."
LONGEST_NAME = 255

_Rating = Annotated[int, Field(ge=1, le=4, description="1 Again, 2 Hard, 3 Good, 4 Easy.")]


class Score(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    node_id: str = Field(min_length=1, max_length=LONGEST_NAME, description=NAME_HELP)
    user_score: float = Field(ge=0, le=100, description="A fraction is dropped.")
    response_time_ms: float | None = Field(
        None, ge=0, description="Capped at `rating.max_response_seconds`."
    )


class Completed(BaseModel):
    node_id: str
    card: str
    rating: _Rating
    next_review: datetime
    interval_days: int
    stability: float
    difficulty: float


class DueCard(BaseModel):
    id: str
    canvas: str
    node_id: str
    front: str
    trigger: int
    due: datetime
    review_canvas: str | None = Field(description="Where it has been offered today, if it has.")


class Milestone(BaseModel):
    trigger: int
    at: datetime
    met: bool


class Intervals(BaseModel):
    """The days to the next review that each rating would give now."""

    again: int
    hard: int
    good: int
    easy: int


class Schedule(BaseModel):
    node_id: str
    card: str
    state: State
    next_review: datetime
    last_review: datetime | None
    stability: float | None
    difficulty: float | None
    retrievability: float | None = Field(description="The chance of recall today.")
    reps: int
    lapses: int
    milestones: list[Milestone]
    intervals: Intervals


class PastReview(BaseModel):
    card: str
    at: datetime
    rating: _Rating
    source: Basis
    score: int | None
    response_ms: int | None
    canvas: str | None
    answer: str | None


class Optimised(BaseModel):
    """All that `canvas-daemon optimize --json` gives."""

    model_config = ConfigDict(extra="allow")

    adopted: bool
    message: str
    weights: list[float]


class Health(BaseModel):
    status: Literal["ok", "degraded"]
    problems: int = Field(description="How many `canvas-daemon status` lists.")


class Refusal(BaseModel):
    detail: str
    remedy: str
    field: str | None = Field(description="The field, parameter or header at fault.")
