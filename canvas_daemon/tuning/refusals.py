"""Why a file cannot be read as a review log, and what to do about it, in both languages."""

from collections.abc import Callable
from typing import Literal, Self, TypeAlias

from msgspec import Struct

from canvas_daemon.errors import ProblemError

Language: TypeAlias = Literal["en", "zh"]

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

_EXPORT = (
    "In Anki, choose File > Export, pick Anki Collection Package (.colpkg), untick "
    '"Include media", and use that file.'
)
_EXPORT_ZH = (
    "请在 Anki 中选择“文件 > 导出”，格式选 .colpkg，不勾选“包含媒体文件”，再使用导出的文件。"
)
_ORIGINAL = "Export the log again, and use it without saving it from a spreadsheet."
_ORIGINAL_ZH = "请重新导出记录并直接使用，不要经电子表格软件另存。"

_ENGLISH: dict[Cause, tuple[str, str]] = {
    "unopenable": (
        "{file} could not be read: {value}.",
        "Check that the file is there, that you may read it and that the disk is not full.",
    ),
    "empty": ("{file} is empty.", "Copy it again, and let the copy finish."),
    "not_a_log": (
        "{file} is not a review log: not an Anki export, a .revlog, a review CSV or py-fsrs JSON.",
        _EXPORT,
    ),
    "damaged": (
        "{file} is truncated or damaged.",
        "Export or copy it again, and let the copy finish.",
    ),
    "too_large": (
        "{file} is too large: unpacked, it is over the limit of {value}.",
        "In Anki, export one deck at a time as .apkg, with scheduling information.",
    ),
    "no_scheduling": (
        "{file} holds no reviews: it was exported without scheduling, or never studied.",
        'In Anki, choose File > Export, tick "Include scheduling information", and export again.',
    ),
    "no_reviews": ("{file} holds no rated reviews.", _EXPORT),
    "missing_column": (
        "{file} has no {column} column.",
        "A review log needs card_id, review_time and review_rating, or Anki's cid, id and ease.",
    ),
    "repeated_column": (
        "{file} has more than one {column} column.",
        "Delete or rename the one that is wrong.",
    ),
    "ragged_row": (
        "Row {row} of {file} does not fit the header, so the file is truncated or damaged.",
        _ORIGINAL,
    ),
    "rounded": (
        "In row {row} of {file}, {column} has been rounded to {value}, as spreadsheets do to "
        "long numbers. The lost digits cannot be recovered.",
        _ORIGINAL,
    ),
    "bad_time": (
        'In row {row} of {file}, {column} is "{value}", which is not an unambiguous date and time.',
        "Write times like 2026-03-29T20:32:05+00:00, or as milliseconds since 1970.",
    ),
    "bad_value": (
        'In row {row} of {file}, {column} cannot be "{value}".',
        "Correct or delete the row. Ratings are 1 to 4, and durations are whole milliseconds.",
    ),
}

_CHINESE: dict[Cause, tuple[str, str]] = {
    "unopenable": ("无法读取 {file}：{value}。", "请确认文件存在、有读取权限，且磁盘未满。"),
    "empty": ("{file} 是空文件。", "请重新复制，并等待复制完成。"),
    "not_a_log": (
        "{file} 不是复习记录：它不是 Anki 导出文件、.revlog、复习记录 CSV 或 py-fsrs JSON。",
        _EXPORT_ZH,
    ),
    "damaged": ("{file} 不完整或已损坏。", "请重新导出或复制，并等待复制完成。"),
    "too_large": (
        "{file} 太大：解压后超过了 {value} 的上限。",
        "请在 Anki 中把牌组逐个导出为 .apkg，并包含学习进度信息。",
    ),
    "no_scheduling": (
        "{file} 中没有复习记录：导出时未包含学习进度，或这些卡片从未学习过。",
        "请在 Anki 中选择“文件 > 导出”，勾选“包含学习进度信息”，然后重新导出。",
    ),
    "no_reviews": ("{file} 中没有带评分的复习记录。", _EXPORT_ZH),
    "missing_column": (
        "{file} 缺少 {column} 列。",
        "复习记录需要 card_id、review_time 和 review_rating 三列，或 Anki 的 cid、id 和 ease。",
    ),
    "repeated_column": ("{file} 中有多个 {column} 列。", "请删除或重命名多余的那一列。"),
    "ragged_row": ("{file} 第 {row} 行与表头不符，文件不完整或已损坏。", _ORIGINAL_ZH),
    "rounded": (
        "{file} 第 {row} 行的 {column} 被舍入成了 {value}（电子表格常这样处理长数字），"
        "丢失的数位无法恢复。",
        _ORIGINAL_ZH,
    ),
    "bad_time": (
        "{file} 第 {row} 行的 {column} 是“{value}”，不是明确的日期和时间。",
        "请把时间写成 2026-03-29T20:32:05+00:00 的形式，或自 1970 年起的毫秒数。",
    ),
    "bad_value": (
        "{file} 第 {row} 行的 {column} 不能是“{value}”。",
        "请修正或删除该行。评分为 1 到 4，用时为整数毫秒。",
    ),
}

_LONGEST_QUOTE = 60


class Refusal(Struct, frozen=True):
    cause: Cause
    file: str
    row: int = 0
    column: str = ""
    value: str = ""

    def explain(self, language: Language, quote: Callable[[str], str] = str) -> tuple[str, str]:
        """What is wrong, and the remedy. `quote` is applied to all that came from the file."""
        what, remedy = (_CHINESE if language == "zh" else _ENGLISH)[self.cause]
        file, column, value = map(quote, (self.file, self.column, self.value[:_LONGEST_QUOTE]))
        return what.format(file=file, row=self.row, column=column, value=value), remedy


class RefusedLogError(ProblemError):
    def __init__(self, refusal: Refusal) -> None:
        super().__init__(*refusal.explain("en"))
        self.refusal = refusal

    def __reduce__(self) -> tuple[type[Self], tuple[Refusal]]:
        return type(self), (self.refusal,)


def refuse(
    cause: Cause, file: str, row: int = 0, column: str = "", value: str = ""
) -> RefusedLogError:
    return RefusedLogError(Refusal(cause, file, row, column, value))
