"""Why a file cannot be read as a review log, and what to do about it."""

from collections.abc import Callable
from typing import Literal, Self, TypeAlias

from canvas_daemon.errors import ProblemError
from canvas_daemon.locales.message import Message, msg

Cause: TypeAlias = Literal[
    "unopenable",
    "empty",
    "not_a_log",
    "damaged",
    "too_large",
    "no_scheduling",
    "no_reviews",
    "missing_column",
    "repeated_column",
    "ragged_row",
    "rounded",
    "bad_time",
    "bad_value",
]

_EXPORT = msg(
    "In Anki, choose File > Export, pick Anki Collection Package (.colpkg), untick "
    '"Include media", and use that file.'
)
_ORIGINAL = msg("Export the log again, and use it without saving it from a spreadsheet.")

_EXPLANATIONS: dict[Cause, tuple[Message, Message]] = {
    "unopenable": (
        msg("{file} could not be read: {value}."),
        msg("Check that the file is there, that you may read it and that the disk is not full."),
    ),
    "empty": (msg("{file} is empty."), msg("Copy it again, and let the copy finish.")),
    "not_a_log": (
        msg(
            "{file} is not a review log: not an Anki export, a .revlog, a review CSV or "
            "py-fsrs JSON."
        ),
        _EXPORT,
    ),
    "damaged": (
        msg("{file} is truncated or damaged."),
        msg("Export or copy it again, and let the copy finish."),
    ),
    "too_large": (
        msg("{file} is too large: unpacked, it is over the limit of {value}."),
        msg("In Anki, export one deck at a time as .apkg, with scheduling information."),
    ),
    "no_scheduling": (
        msg("{file} holds no reviews: it was exported without scheduling, or never studied."),
        msg(
            'In Anki, choose File > Export, tick "Include scheduling information", and export '
            "again."
        ),
    ),
    "no_reviews": (msg("{file} holds no rated reviews."), _EXPORT),
    "missing_column": (
        msg("{file} has no {column} column."),
        msg(
            "A review log needs card_id, review_time and review_rating, or Anki's cid, id and ease."
        ),
    ),
    "repeated_column": (
        msg("{file} has more than one {column} column."),
        msg("Delete or rename the one that is wrong."),
    ),
    "ragged_row": (
        msg("Row {row} of {file} does not fit the header, so the file is truncated or damaged."),
        _ORIGINAL,
    ),
    "rounded": (
        msg(
            "In row {row} of {file}, {column} has been rounded to {value}, as spreadsheets do "
            "to long numbers. The lost digits cannot be recovered."
        ),
        _ORIGINAL,
    ),
    "bad_time": (
        msg(
            'In row {row} of {file}, {column} is "{value}", which is not an unambiguous date '
            "and time."
        ),
        msg("Write times like 2026-03-29T20:32:05+00:00, or as milliseconds since 1970."),
    ),
    "bad_value": (
        msg('In row {row} of {file}, {column} cannot be "{value}".'),
        msg("Correct or delete the row. Ratings are 1 to 4, and durations are whole milliseconds."),
    ),
}

_LONGEST_QUOTE = 60


class RefusedLogError(ProblemError):
    def __init__(
        self, cause: Cause, file: str, row: int = 0, column: str = "", value: Message | str = ""
    ) -> None:
        self.cause, self.file, self.row, self.column, self.value = cause, file, row, column, value
        super().__init__(*self.explain())

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), (self.cause, self.file, self.row, self.column, self.value)

    def explain(self, quote: Callable[[str], str] = str) -> tuple[Message, Message]:
        """What is wrong, and the remedy. `quote` is applied to all that came from the file."""
        what, remedy = _EXPLANATIONS[self.cause]
        file, column = quote(self.file), quote(self.column)
        value = quote(self.value[:_LONGEST_QUOTE]) if isinstance(self.value, str) else self.value
        return what.given(file=file, row=self.row, column=column, value=value), remedy
