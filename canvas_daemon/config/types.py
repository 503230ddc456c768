"""Kinds of setting."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct

from canvas_daemon.locales import LANGUAGES, Message, msg


def must_be(text: str) -> dict[str, Message]:
    """`text` finishes the sentence "It must be ..." in an error, and is translated."""
    return {"must_be": Message(text)}


def one_of(choices: Iterable[str]) -> Message:
    return msg("one of {choices}", choices=", ".join(choices))


Switch = Annotated[bool, Meta(extra=must_be("true or false"))]
Text = Annotated[str, Meta(min_length=1, extra=must_be("text"))]
Count = Annotated[int, Meta(ge=0, le=1_000_000, extra=must_be("a whole number from 0 to 1000000"))]
Days = Annotated[int, Meta(ge=1, le=36500, extra=must_be("a whole number of days from 1 to 36500"))]
Seconds = Annotated[
    float, Meta(ge=0, le=86400, extra=must_be("a number of seconds from 0 to 86400"))
]
Score = Annotated[int, Meta(ge=1, le=100, extra=must_be("a whole number from 1 to 100"))]
ClockTime = Annotated[
    str, Meta(pattern=r"^([01]?\d|2[0-3]):[0-5]\d$", extra=must_be('a time of day, like "04:00"'))
]
Language = Annotated[
    str, Meta(pattern=rf"^({'|'.join(LANGUAGES)})\Z", extra={"must_be": one_of(LANGUAGES)})
]
Patterns = Annotated[tuple[str, ...], Meta(extra=must_be('a list of patterns, like ["Study/**"]'))]
Colours = Annotated[
    tuple[
        Annotated[int, Meta(ge=1, le=6)]
        | Annotated[str, Meta(pattern=r"^([1-6]|#([0-9a-fA-F]{3}){1,2})$")],
        ...,
    ],
    Meta(
        extra=must_be(
            'a list of Obsidian colours (1 to 6) or quoted hex colours, like [4, "#00aa55"]'
        )
    ),
]


class Section(Struct, frozen=True):
    """A group of settings: one mapping in config.yaml."""
