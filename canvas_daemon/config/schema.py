"""Every setting with its default. A type's description finishes the sentence "It must be ..."."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Switch = Annotated[bool, Meta(description="true or false")]
Text = Annotated[str, Meta(min_length=1, description="text")]
Count = Annotated[int, Meta(ge=0, le=1_000_000, description="a whole number from 0 to 1000000")]
Days = Annotated[int, Meta(ge=1, le=36500, description="a whole number of days from 1 to 36500")]
Seconds = Annotated[float, Meta(ge=0, le=86400, description="a number of seconds from 0 to 86400")]
Score = Annotated[int, Meta(ge=1, le=100, description="a whole number from 1 to 100")]
ClockTime = Annotated[
    str, Meta(pattern=r"^([01]?\d|2[0-3]):[0-5]\d$", description='a time of day, like "04:00"')
]
Patterns = Annotated[tuple[str, ...], Meta(description='a list of patterns, like ["Study/**"]')]
Colours = Annotated[
    tuple[
        Annotated[int, Meta(ge=1, le=6)]
        | Annotated[str, Meta(pattern=r"^([1-6]|#([0-9a-fA-F]{3}){1,2})$")],
        ...,
    ],
    Meta(
        description='a list of Obsidian colours (1 to 6) or quoted hex colours, like [4, "#00aa55"]'
    ),
]


class Section(Struct, frozen=True):
    pass


class Study(Section, frozen=True):
    include: Patterns = ("Study/**",)
    exclude: Patterns = ()
    existing_colours: Literal["rate", "ignore"] = "rate"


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
        float, Meta(ge=0.7, le=0.99, description="a number from 0.7 to 0.99")
    ] = 0.9
    enable_fuzz: Switch = True
    maximum_interval: Days = 36500


class FirstTrigger(Section, frozen=True):
    enabled: Switch = True
    hours: Annotated[
        float, Meta(ge=1, le=876000, description="a number of hours from 1 to 876000")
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
        tuple[ClockTime, ...], Meta(description='a list of times of day, like ["07:00", "19:00"]')
    ] = ()
    trigger_1: FirstTrigger = FirstTrigger()
    trigger_2: SecondTrigger = SecondTrigger()
    trigger_3: ThirdTrigger = ThirdTrigger()
    trigger_4: AdaptiveTrigger = AdaptiveTrigger()


class Limits(Section, frozen=True):
    cards_per_day: Count = 100
    new_per_day: Count = 20
    minutes_per_day: (
        Annotated[float, Meta(gt=0, le=1440, description="a number of minutes up to 1440")] | None
    ) = None


class Optimization(Section, frozen=True):
    auto_optimize: Switch = True
    min_reviews_for_optimization: Count = 100
    optimization_interval_days: Days = 30


class Graph(Section, frozen=True):
    backend: Literal["embedded", "neo4j"] = "embedded"
    uri: Text = "bolt://localhost:7687"
    user: Text = "neo4j"
    password_env: Text = "NEO4J_PASSWORD"


class Api(Section, frozen=True):
    enabled: Switch = False
    host: Text = "127.0.0.1"
    port: Annotated[int, Meta(ge=1, le=65535, description="a port from 1 to 65535")] = 8733


class Config(Section, frozen=True):
    vault: Annotated[str, Meta(min_length=1, description="the path of a folder")] | None = None
    timezone: Annotated[str, Meta(description='a zone name, like "Europe/Paris"')] | None = None
    day_start: ClockTime = "04:00"
    study: Study = Study()
    rating: Rating = Rating()
    fsrs: Fsrs = Fsrs()
    triggers: Triggers = Triggers()
    limits: Limits = Limits()
    optimization: Optimization = Optimization()
    graph: Graph = Graph()
    api: Api = Api()
