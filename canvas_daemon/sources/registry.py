"""Every source, by the suffix of its files."""

from canvas_daemon.formats.canvas.model import CANVAS
from canvas_daemon.sources.canvas.source import CanvasSource
from canvas_daemon.sources.source import Source

SOURCES: dict[str, type[Source]] = {CANVAS: CanvasSource}
