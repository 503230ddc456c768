"""What a new `Reviews/` folder starts with."""

from canvas_daemon.config.schema import Config
from canvas_daemon.formats.canvas.reading import meaning, parse_canvas
from canvas_daemon.formats.canvas.writing import dump_canvas
from canvas_daemon.journal.table import Key, Meta
from canvas_daemon.pages.start_here import start_here
from canvas_daemon.vault import layout
from canvas_daemon.vault.writing import ReviewsFolder

_START_HERE = Key("start_here", str)


def furnish(meta: Meta, folder: ReviewsFolder, config: Config) -> None:
    """The inbox, and `Start here.canvas` once: a learner who deletes it has read it."""
    folder.clean_up()
    folder.make_folder(layout.INBOX)
    data = dump_canvas(start_here(config))
    written, wanted = meta.get(_START_HERE), meaning(parse_canvas(data))
    if written is None:
        folder.create(layout.START_HERE, data)
    elif written != wanted and folder.meaning_of(layout.START_HERE) == written:
        folder.replace(layout.START_HERE, data)
    if written != wanted:
        meta.set(_START_HERE, wanted)
