"""A systemd user unit."""

import os
import re
from pathlib import Path

from canvas_daemon.daemon.service.base import Service, State
from canvas_daemon.errors import UsageError

_SYSTEMCTL = ("systemctl", "--user")
_UNIT = """\
# Written by `canvas-daemon service install`. Keep your own changes in `systemctl --user edit`.
[Unit]
Description=canvas-daemon ({title})
# The vault's drive may be mounted long after login.
StartLimitIntervalSec=0

[Service]
Type=notify
ExecStart={command}
ExecReload=/bin/sh -c 'kill -HUP "$$MAINPID"'
{environment}SyslogIdentifier=canvas-daemon
Restart=on-failure
RestartSec=15
# A bad config, which starting again cannot mend.
RestartPreventExitStatus={bad_config}
# A pass may wait five minutes for a command's lock, and then import a large vault.
TimeoutStartSec=15min
WatchdogSec=15min
# The daemon ends its own workers.
KillMode=mixed
TimeoutStopSec=10
NoNewPrivileges=yes

[Install]
WantedBy=default.target
"""


class SystemdUnit(Service):
    manager = "systemd"

    @property
    def file(self) -> Path:
        config_home = self.environment.get("XDG_CONFIG_HOME") or self.home / ".config"
        return Path(config_home, "systemd", "user", f"{self.name}.service")

    def text(self) -> str:
        # systemd refuses these characters in a program's path, though not in an argument.
        launcher = ["/usr/bin/env"] if re.search(r"""["'\\$\x00-\x1f]""", self.python) else []
        words = (_quoted(word.replace("$", "$$")) for word in (*launcher, *self.command))
        settings = (_quoted(f"{name}={value}") for name, value in self.environment.items())
        return _UNIT.format(
            title="".join(c if c.isprintable() else " " for c in self.vault.name).replace(
                "%", "%%"
            ),
            command=" ".join(words),
            environment="".join(f"Environment={setting}\n" for setting in settings),
            bad_config=UsageError.exit_code,
        )

    def start(self) -> None:
        self._ask(*_SYSTEMCTL, "daemon-reload")
        self._ask(*_SYSTEMCTL, "enable", self.file.name)
        self._ask(*_SYSTEMCTL, "restart", "--no-block", self.file.name)

    def stop(self) -> None:
        self._ask(*_SYSTEMCTL, "disable", "--now", self.file.name)

    def uninstall(self) -> None:
        super().uninstall()
        self._ask(*_SYSTEMCTL, "daemon-reload")

    def state(self) -> State:
        asked = "--property=ActiveState,SubState,StatusText"
        lines = (self._ask(*_SYSTEMCTL, "show", asked, self.file.name) or "").splitlines()
        shown = dict(line.partition("=")[::2] for line in lines)
        stage, said = shown.get("SubState", "unknown"), shown.get("StatusText")
        running = shown.get("ActiveState") == "active" or stage == "start"
        return State(running, f"{stage}: {said}" if running and said else stage)

    def log_command(self, lines: int, *, follow: bool) -> list[str]:
        command = ["journalctl", f"--user-unit={self.file.name}", "--no-pager", f"--lines={lines}"]
        return [*command, "--follow"] if follow else command


def _quoted(word: str) -> str:
    """As systemd.syntax(7) has it."""
    word = word.replace("%", "%%")
    if re.fullmatch(r"[\w/.=-]+", word, re.ASCII):
        return word
    return '"' + "".join(map(_escaped, word)) + '"'


def _escaped(character: str) -> str:
    if character in '\\"':
        return "\\" + character
    if character.isprintable():
        return character
    return "".join(f"\\x{byte:02x}" for byte in os.fsencode(character))
