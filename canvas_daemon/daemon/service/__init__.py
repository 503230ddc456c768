"""Running the daemon under the system's service manager."""

import sys

from canvas_daemon.daemon.service.base import Service
from canvas_daemon.daemon.service.launchd import LaunchdAgent
from canvas_daemon.daemon.service.systemd import SystemdUnit

MANAGERS: dict[str, type[Service]] = {"systemd": SystemdUnit, "launchd": LaunchdAgent}
THIS_SYSTEMS = "launchd" if sys.platform == "darwin" else "systemd"
