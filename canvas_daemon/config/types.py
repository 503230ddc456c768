"""Kinds of setting. A description finishes the sentence "It must be ..." in an error."""

from typing import Annotated

from msgspec import Meta, Struct

from canvas_daemon.locales.words import LANGUAGES

Switch = Annotated[bool, Meta(description="true or false")]
Text = Annotated[str, Meta(min_length=1, description="text")]
Count = Annotated[int, Meta(ge=0, le=1_000_000, description="a whole number from 0 to 1000000")]
Days = Annotated[int, Meta(ge=1, le=36500, description="a whole number of days from 1 to 36500")]
Seconds = Annotated[float, Meta(ge=0, le=86400, description="a number of seconds from 0 to 86400")]
Score = Annotated[int, Meta(ge=1, le=100, description="a whole number from 1 to 100")]
ClockTime = Annotated[
    str, Meta(pattern=r"^([01]?\d|2[0-3]):[0-5]\d$", description='a time of day, like "04:00"')
]
Language = Annotated[
    str, Meta(pattern=rf"^({'|'.join(LANGUAGES)})\Z", description="one of " + ", ".join(LANGUAGES))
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
    """A group of settings: one mapping in config.yaml."""
