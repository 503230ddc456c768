import pytest

from canvas_daemon.config.schema import Graph
from tests.graph.learner import Learner
from tests.neo4j_server import neo4j_server  # noqa: F401


@pytest.fixture(params=["embedded", pytest.param("neo4j", marks=pytest.mark.neo4j)])
def settings(request):
    return (
        Graph() if request.param == "embedded" else request.getfixturevalue("neo4j_server").settings
    )


@pytest.fixture
def learner(tmp_path, settings):
    learner = Learner(tmp_path / "Zoë's state", settings)
    yield learner
    learner.journal.close()
