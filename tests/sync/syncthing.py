"""Two real Syncthing instances that share a vault, and can reach nothing but each other."""

import os
import secrets
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from xml.etree import ElementTree

import httpx

_PATIENCE_SECONDS = 90
_FOLDER = "vault"

# Written before the first start, so that no instance ever runs with the defaults.
_CONFIG = """<configuration version="36">
  <folder id="{folder}" path="{vault}" type="sendreceive" rescanIntervalS="0"
          fsWatcherEnabled="false">
    <device id="{own.id}"/>
    <device id="{other.id}"/>
    <minDiskFree unit="%">0</minDiskFree>
    <maxConflicts>-1</maxConflicts>
    <pullerPauseS>1</pullerPauseS>
  </folder>
  <device id="{own.id}"><address>tcp://127.0.0.1:{own.port}</address></device>
  <device id="{other.id}"><address>tcp://127.0.0.1:{other.port}</address></device>
  <gui enabled="true" tls="false">
    <address>127.0.0.1:{own.gui_port}</address>
    <apikey>{own.key}</apikey>
  </gui>
  <options>
    <listenAddress>tcp://127.0.0.1:{own.port}</listenAddress>
    <globalAnnounceEnabled>false</globalAnnounceEnabled>
    <localAnnounceEnabled>false</localAnnounceEnabled>
    <announceLANAddresses>false</announceLANAddresses>
    <relaysEnabled>false</relaysEnabled>
    <natEnabled>false</natEnabled>
    <stunKeepaliveStartS>0</stunKeepaliveStartS>
    <urAccepted>-1</urAccepted>
    <crashReportingEnabled>false</crashReportingEnabled>
    <autoUpgradeIntervalH>0</autoUpgradeIntervalH>
    <startBrowser>false</startBrowser>
    <reconnectionIntervalS>5</reconnectionIntervalS>
    <minHomeDiskFree unit="%">0</minHomeDiskFree>
    <setLowPriority>false</setLowPriority>
  </options>
</configuration>
"""
_SWITCHED_OFF = {
    "globalAnnounceEnabled": False,
    "localAnnounceEnabled": False,
    "relaysEnabled": False,
    "natEnabled": False,
    "stunKeepaliveStartS": 0,
    "urAccepted": -1,
    "crashReportingEnabled": False,
    "autoUpgradeIntervalH": 0,
}


def wait_until(is_so, what):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not is_so():
        assert time.monotonic() < deadline, f"Gave up waiting until {what}."
        time.sleep(0.05)


def _free_ports(how_many):
    with ExitStack() as held:
        servers = [socket.create_server(("127.0.0.1", 0)) for _ in range(how_many)]
        return [held.enter_context(server).getsockname()[1] for server in servers]


class Instance:
    def __init__(self, home, vault, port, gui_port):
        self.home, self.vault, self.port, self.gui_port = home, vault, port, gui_port
        self.key = secrets.token_hex(16)
        self._environment = {"PATH": os.environ["PATH"], "HOME": str(home), "STNOUPGRADE": "1"}
        command = self._command("generate", "--skip-port-probing")
        subprocess.run(command, env=self._environment, check=True, capture_output=True)
        self.id = ElementTree.parse(home / "config.xml").find("device").get("id")

    def _command(self, *words):
        return ["syncthing", *words, f"--home={self.home}", "--no-default-folder"]

    @contextmanager
    def running(self, other):
        config = _CONFIG.format(folder=_FOLDER, vault=self.vault, own=self, other=other)
        (self.home / "config.xml").write_text(config)
        (self.vault / ".stfolder").mkdir()
        command = self._command("serve", "--no-browser", "--no-restart", "--no-upgrade")
        address, headers = f"http://127.0.0.1:{self.gui_port}/rest", {"X-API-Key": self.key}
        with (
            (self.home / "log").open("w") as log,
            subprocess.Popen(command, env=self._environment, stdout=log, stderr=log) as process,
            httpx.Client(
                base_url=address, headers=headers, trust_env=False, timeout=60
            ) as self._api,
        ):
            try:
                wait_until(self._is_up, f"Syncthing starts (see {log.name})")
                options = self.get("config/options")
                assert {name: options[name] for name in _SWITCHED_OFF} == _SWITCHED_OFF
                assert options["listenAddresses"] == [f"tcp://127.0.0.1:{self.port}"]
                yield self
            finally:
                process.terminate()

    def _is_up(self):
        try:
            return self.get("db/status", folder=_FOLDER)["state"] == "idle"
        except httpx.HTTPError:
            return False

    def get(self, what, **query):
        return self._api.get(what, params=query).raise_for_status().json()

    def post(self, what, **query):
        self._api.post(what, params=query).raise_for_status()

    def is_connected_to(self, other):
        return self.get("system/connections")["connections"][other.id]["connected"]

    def files(self):
        """None while Syncthing is moving them about."""
        try:
            found = (file for file in self.vault.rglob("*") if file.is_file())
            return {file.relative_to(self.vault): file.read_bytes() for file in found}
        except FileNotFoundError:
            return None


class Syncthing:
    def __init__(self, desktop, phone):
        self._desktop, self._phone = desktop, phone

    def go_offline(self):
        self._phone.post("system/pause", device=self._desktop.id)
        wait_until(lambda: not self._desktop.is_connected_to(self._phone), "they are apart")

    def go_online(self):
        self._scan()
        self._phone.post("system/resume", device=self._desktop.id)

    def sync(self):
        wait_until(self._is_level, "both devices hold the same files")

    def _scan(self):
        for instance in (self._desktop, self._phone):
            instance.post("db/scan", folder=_FOLDER)

    def _is_level(self):
        self._scan()  # Also finds the conflict copies that Syncthing has just made.
        both = (self._desktop, self._phone)
        statuses = [instance.get("db/status", folder=_FOLDER) for instance in both]
        if any(status["state"] != "idle" or status["needTotalItems"] for status in statuses):
            return False
        files = self._desktop.files()
        return files is not None and files == self._phone.files()


@contextmanager
def syncthing_between(desktop_vault, phone_vault, folder):
    ports = _free_ports(4)
    desktop = Instance(folder / "desktop-syncthing", desktop_vault, *ports[:2])
    phone = Instance(folder / "phone-syncthing", phone_vault, *ports[2:])
    with desktop.running(phone), phone.running(desktop):
        yield Syncthing(desktop, phone)
