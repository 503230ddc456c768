"""Every source, at most one for each suffix."""

from canvas_daemon.sources.canvas.source import CanvasSource
from canvas_daemon.sources.source import Source

SOURCES: tuple[type[Source], ...] = (CanvasSource,)
