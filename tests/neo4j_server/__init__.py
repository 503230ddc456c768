"""A real Neo4j from Maven Central's jars, for tests marked `neo4j`.

    from tests.neo4j_server import neo4j_server  # noqa: F401

Every module that imports the fixture shares one server, which is running when a test starts.
"""

import atexit
import functools
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from canvas_daemon.config.schema import Graph

HERE = Path(__file__).parent
START_SECONDS = 300


class Neo4jServer:
    """Keeps its port, password and data from one start to the next."""

    def __init__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="neo4j-"))
        self._process = None
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self.uri = f"bolt://127.0.0.1:{self._port}"
        self.password = secrets.token_hex(8)
        self.settings = Graph(backend="neo4j", uri=self.uri)

    def start(self):
        if self._process:
            return
        java = ["java", "-Xmx1g", "-XX:+UseSerialGC", "-cp", self._class_path, HERE / "Server.java"]
        log = self._folder / "server.log"
        with log.open("w") as errors:
            self._process = subprocess.Popen(
                [*java, self._folder / "home", str(self._port), self.password],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
            )
        give_up = threading.Timer(START_SECONDS, self._process.kill)
        give_up.start()
        is_ready = "ready\n" in self._process.stdout
        give_up.cancel()
        if not is_ready:
            self.kill()
            raise RuntimeError(f"Neo4j did not start:\n{log.read_text()}")

    def stop(self):
        """Shut down in good order."""
        if self._process:
            self._process.communicate()
            self._process = None

    def kill(self):
        """Stop with no warning, as a crash does."""
        if self._process:
            self._process.kill()
        self.stop()

    @contextmanager
    def frozen(self):
        """Connections are accepted, and never answered."""
        self._process.send_signal(signal.SIGSTOP)
        os.waitpid(self._process.pid, os.WUNTRACED)
        try:
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)

    def remove(self):
        self.kill()
        shutil.rmtree(self._folder)

    @functools.cached_property
    def _class_path(self):
        listing = self._folder / "classpath"
        goal = ["dependency:build-classpath", f"-Dmdep.outputFile={listing}"]
        subprocess.run(["mvn", "-B", "-q", "-f", HERE / "pom.xml", *goal], check=True)
        return listing.read_text()


@functools.cache
def shared_server():
    server = Neo4jServer()
    atexit.register(server.remove)
    return server


@pytest.fixture
def neo4j_server(monkeypatch):
    """The running server, with its password in NEO4J_PASSWORD."""
    if not (shutil.which("javac") and shutil.which("mvn")):
        pytest.skip("Neo4j needs a JDK (17 or later) and Maven")
    server = shared_server()
    server.start()
    monkeypatch.setenv(server.settings.password_env, server.password)
    return server
