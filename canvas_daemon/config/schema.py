"""Every setting, with its default."""

from typing import Annotated, Literal

from msgspec import Meta

from canvas_daemon.config.grading import Grading
from canvas_daemon.config.graph import Graph
from canvas_daemon.config.planner import Planner
from canvas_daemon.config.service import Api, Notifications
from canvas_daemon.config.types import (
    ClockTime,
    Colours,
    Count,
    Days,
    Language,
    Patterns,
    Score,
    Seconds,
    Section,
    Switch,
    must_be,
)


class Study(Section, frozen=True):
    include: Patterns = ("Study/**",)
    exclude: Patterns = ()
    existing_colours: Literal["rate", "ignore"] = "rate"
    highlights_are_clozes: Switch = True
    edges_are_questions: Switch = False


class RatingColours(Section, frozen=True):
    again: Colours = (1,)
    hard: Colours = (2,)
    good: Colours = (4,)
    easy: Colours = (6,)


class Bands(Section, frozen=True):
    """The lowest score of each passing rating."""

    hard: Score = 40
    good: Score = 60
    easy: Score = 80


class Rating(Section, frozen=True):
    colours: RatingColours = RatingColours()
    bands: Bands = Bands()
    correction_seconds: Seconds = 120
    max_response_seconds: Seconds = 120


class Fsrs(Section, frozen=True):
    desired_retention: Annotated[
        float, Meta(ge=0.7, le=0.99, extra=must_be("a number from 0.7 to 0.99"))
    ] = 0.9
    enable_fuzz: Switch = True
    maximum_interval: Days = 36500


class FirstTrigger(Section, frozen=True):
    enabled: Switch = True
    hours: Annotated[
        float, Meta(ge=1, le=876000, extra=must_be("a number of hours from 1 to 876000"))
    ] = 24


class SecondTrigger(Section, frozen=True):
    enabled: Switch = True
    days: Days = 7


class ThirdTrigger(Section, frozen=True):
    enabled: Switch = True
    days: Days = 30


class AdaptiveTrigger(Section, frozen=True):
    enabled: Switch = True
    algorithm: Literal["fsrs", "graphrag"] = "fsrs"


class Triggers(Section, frozen=True):
    at: Annotated[
        tuple[ClockTime, ...],
        Meta(extra=must_be('a list of times of day, like ["07:00", "19:00"]')),
    ] = ()
    ahead_at: ClockTime | None = None
    trigger_1: FirstTrigger = FirstTrigger()
    trigger_2: SecondTrigger = SecondTrigger()
    trigger_3: ThirdTrigger = ThirdTrigger()
    trigger_4: AdaptiveTrigger = AdaptiveTrigger()


class Limits(Section, frozen=True):
    cards_per_day: Count = 100
    new_per_day: Count = 20
    minutes_per_day: (
        Annotated[float, Meta(gt=0, le=1440, extra=must_be("a number of minutes up to 1440"))]
        | None
    ) = None


class Optimization(Section, frozen=True):
    auto_optimize: Switch = True
    min_reviews_for_optimization: Count = 100
    optimization_interval_days: Days = 30


class Config(Section, frozen=True):
    vault: Annotated[str, Meta(min_length=1, extra=must_be("the path of a folder"))] | None = None
    timezone: Annotated[str, Meta(extra=must_be('a zone name, like "Europe/Paris"'))] | None = None
    day_start: ClockTime = "04:00"
    language: Language = "en"
    study: Study = Study()
    rating: Rating = Rating()
    grading: Grading = Grading()
    fsrs: Fsrs = Fsrs()
    triggers: Triggers = Triggers()
    limits: Limits = Limits()
    planner: Planner = Planner()
    optimization: Optimization = Optimization()
    graph: Graph = Graph()
    api: Api = Api()
    notifications: Notifications = Notifications()
