"""Where one card stands, and where each rating would put it."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from canvas_daemon.config.schema import Triggers
from canvas_daemon.study.cards import Card
from canvas_daemon.study.days import Instant
from canvas_daemon.study.memory import Scheduler
from canvas_daemon.study.ratings import Rating
from canvas_daemon.study.triggers import milestones

State = Literal["new", "review", "relearning", "suspended", "dormant"]


class MilestoneRow(Struct):
    trigger: int
    at: datetime
    met: bool


class Schedule(Struct):
    node_id: str
    card: str
    state: State
    next_review: datetime
    last_review: datetime | None
    stability: float | None
    difficulty: float | None
    retrievability: float | None
    reps: int
    lapses: int
    milestones: list[MilestoneRow]
    intervals: dict[str, int]


def schedule_of(card: Card, scheduler: Scheduler, triggers: Triggers, now: Instant) -> Schedule:
    calendar, memory = scheduler.calendar, card.memory
    intervals = scheduler.intervals(card.id, memory, now)
    return Schedule(
        node_id=card.anchor,
        card=card.id,
        state=_state(card),
        next_review=calendar.local_start(card.due(calendar)),
        last_review=calendar.local(memory.last_reviewed) if memory else None,
        stability=memory.stability if memory else None,
        difficulty=memory.difficulty if memory else None,
        retrievability=scheduler.recall(memory, calendar.day(now)) if memory else None,
        reps=memory.reps if memory else 0,
        lapses=memory.lapses if memory else 0,
        milestones=[
            MilestoneRow(each.trigger, calendar.local(each.at), each.met)
            for each in milestones(card, triggers, calendar)
        ],
        intervals={rating.name.lower(): days for rating, days in intervals.items()},
    )


def _state(card: Card) -> State:
    if not card.active:
        return "dormant"
    if card.suspended:
        return "suspended"
    if card.memory is None:
        return "new"
    return "relearning" if card.memory.last_rating == Rating.AGAIN else "review"
