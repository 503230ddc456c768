import pytest

from canvas_daemon.daemon.api_host import ApiHost
from canvas_daemon.study.days import to_instant
from canvas_daemon.workspace.setup import find_setup
from tests.api.client import Client, switch_on
from tests.desk import GREEN, node


@pytest.fixture
def hosting(desk, monkeypatch):
    """The real server in this process, on the desk's clock. `cell` is rated; `gene` is not."""
    monkeypatch.setattr("canvas_daemon.clock.now", lambda: to_instant(desk.now))
    switch_on(desk)
    desk.draw(node("cell", "Cell :: unit of life", GREEN), node("gene", "Gene :: unit of heredity"))
    hosting = ApiHost(lambda: find_setup(desk.flags), on_write=lambda: None)
    hosting.follow()
    yield hosting
    hosting.stop()


@pytest.fixture
def api(desk, hosting):
    with Client(desk.json("token")) as client:
        yield client
