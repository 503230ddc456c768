"""Telling a fact from a newer release from one that is damaged."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from canvas_daemon.errors import NewerFormatError
from canvas_daemon.locales import Message

# msgspec's words for a kind, a value or a field that we lack. Damage breaks the JSON or a type.
_UNKNOWN = re.compile("Invalid value|Invalid enum value|Object contains unknown field")


@contextmanager
def refusing_newer(where: Message | str) -> Iterator[None]:
    """Around the decoding of facts."""
    try:
        yield
    except msgspec.ValidationError as error:
        if _UNKNOWN.match(str(error)):
            raise NewerFormatError.at(where) from error
        raise
