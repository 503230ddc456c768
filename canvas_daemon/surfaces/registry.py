"""Every surface that is a file, at most one for each suffix."""

from canvas_daemon.surfaces.canvas.surface import CanvasSurface
from canvas_daemon.surfaces.surface import Surface

SURFACES: tuple[type[Surface], ...] = (CanvasSurface,)
