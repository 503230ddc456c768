"""A sentence that is made before the reader's language is known."""

from typing import Self

from msgspec import Struct
from msgspec.structs import replace


class Message(Struct, frozen=True, omit_defaults=True):
    """It can be pickled and stored. Its `str` is the English."""

    text: str
    """English, with named blanks as for `str.format`. Also the key into the catalogues."""
    values: "dict[str, str | int | float | Message]" = {}

    def given(self, **values: object) -> Self:
        """With more of its blanks filled in."""
        plain = {
            name: value if isinstance(value, int | float | Message) else str(value)
            for name, value in values.items()
        }
        return replace(self, values=self.values | plain)

    def __hash__(self) -> int:
        return hash(self.text)

    def __str__(self) -> str:
        return self.text.format_map(self.values)


def msg(text: str, /, **values: object) -> Message:
    """`text` must be a literal, or it cannot be found for translation."""
    return Message(text).given(**values)


def verbatim(text: Message | str) -> Message:
    """For text that is not ours to translate. A message stays as it is."""
    return text if isinstance(text, Message) else Message("{text}", {"text": text})


def joined(first: Message | str, *others: Message | str | None) -> Message:
    """Sentences in a row. Not every language puts a space between them."""
    whole = verbatim(first)
    for other in filter(None, others):
        # Translators: two sentences in a row.
        whole = msg("{first} {second}", first=whole, second=other)
    return whole
