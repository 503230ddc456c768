"""Results on stdout, logs on stderr. Users' text is printed as text, never as markup or escapes."""

import logging
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

import click
import msgspec

from canvas_daemon.formats.markdown import with_plain_brackets

if TYPE_CHECKING:
    from rich.console import Console

Row = TypeVar("Row")

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_PIPED_WIDTH = 200


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def one_line(text: str, limit: int = 48) -> str:
    line = with_plain_brackets(" ".join(text.split()))
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def plural(number: int, noun: str, nouns: str = "") -> str:
    return f"{number:,} {noun if number == 1 else nouns or noun + 's'}"


def say(text: str = "") -> None:
    click.echo(printable(text))


def print_json(value: object) -> None:
    click.echo(msgspec.json.encode(value))


def print_result(value: object, text: str, as_json: bool) -> None:
    if as_json:
        print_json(value)
    else:
        say(text)


def print_rows(
    rows: Sequence[Row], columns: Mapping[str, Callable[[Row], object]], if_none: str, as_json: bool
) -> None:
    if as_json or not rows:
        print_result(rows, if_none, as_json)
    else:
        print_table(list(columns), ([cell(row) for cell in columns.values()] for row in rows))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A column whose name ends in ">" is aligned right; one that ends in "~" wraps."""
    from rich import box  # Slow to import, and --json needs none of it.
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for name in columns:
        table.add_column(
            name.rstrip(">~"),
            justify="right" if name.endswith(">") else "left",
            no_wrap=not name.endswith("~"),
            overflow="fold",
        )
    for row in rows:
        table.add_row(*(Text(printable("" if cell is None else str(cell))) for cell in row))
    _console(stderr=False).print(table)


@contextmanager
def progress_bars() -> Iterator[Callable[[str, float, float], None]]:
    """Gives `report(stage, done, total)`, which draws a bar per stage on stderr."""
    from rich.progress import Progress, TaskID

    console = _console(stderr=True)
    tasks: dict[str, TaskID] = {}
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bars:

        def report(stage: str, done: float, total: float) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage)
                if not console.is_terminal:
                    click.echo(f"{stage}…", err=True)
            bars.update(tasks[stage], completed=done, total=total)

        yield report


def _console(*, stderr: bool) -> "Console":
    from rich.console import Console

    is_terminal = (sys.stderr if stderr else sys.stdout).isatty()
    return Console(stderr=stderr, width=None if is_terminal else _PIPED_WIDTH, highlight=False)


class _ToStderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(printable(self.format(record)), err=True)


def log_to_stderr() -> None:
    """Warnings only: a command says what it did on stdout. The daemon sets up its own log."""
    log = logging.getLogger("canvas_daemon")
    log.handlers = [_ToStderr()]
    log.setLevel(logging.WARNING)
