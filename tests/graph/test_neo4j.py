"""What only a server does: outages, passwords, other vaults and other clients."""

import asyncio

import pytest
from graphiti_core.driver.neo4j_driver import Neo4jDriver
from graphiti_core.search.search_config_recipes import COMBINED_HYBRID_SEARCH_RRF
from msgspec.structs import replace

from canvas_daemon.config.schema import Graph
from canvas_daemon.errors import ProblemError
from canvas_daemon.graph.embedding import Embedder
from canvas_daemon.graph.retrieval import offline_client
from canvas_daemon.graph.store import Store
from tests.graph.learner import Learner

pytestmark = pytest.mark.neo4j


@pytest.fixture
def settings(neo4j_server):
    return neo4j_server.settings


def test_a_crash_in_the_middle_of_a_sync_loses_and_doubles_nothing(learner, neo4j_server):
    with learner.journal.transaction():
        for number in range(1500):
            learner.writes(f"c{number}", f"Card {number}")
            learner.rates(f"c{number}")

    def crash_once_facts_have_landed(done, total):
        if done > 1500:
            neo4j_server.kill()

    with pytest.raises(ProblemError, match="cannot be reached"):
        learner.syncs(progress=crash_once_facts_have_landed)
    learner.rates("c0")
    with pytest.raises(ProblemError, match="cannot be reached"):
        learner.syncs()

    neo4j_server.start()
    assert 0 < learner.applied()[0] < 3000
    learner.syncs()
    assert learner.graph_matches_journal()
    mentions = "MATCH ()-[m:MENTIONS {group_id: $group_id}]->() RETURN count(m) AS n"
    assert learner.cypher(mentions) == [{"n": 3001}]


def test_a_server_that_does_not_answer_is_given_up_on(learner, neo4j_server, settings):
    learner.writes("atp", "What makes ATP?")
    learner.switches_to(replace(settings, timeout_seconds=0.5))
    with neo4j_server.frozen(), pytest.raises(ProblemError, match=r"no answer in 0\.5 s"):
        learner.syncs()


def test_a_wrong_password_or_database_is_named_without_secrets(
    learner, settings, monkeypatch, caplog
):
    learner.switches_to(replace(settings, database="absent"))
    with pytest.raises(ProblemError, match="no database absent"):
        learner.syncs()

    monkeypatch.setenv("NEO4J_PASSWORD", "mistyped")
    with pytest.raises(ProblemError, match="rejected the password") as rejected:
        learner.syncs()
    assert "mistyped" not in str(rejected.value)
    assert not caplog.text


def test_a_write_from_a_stale_cursor_is_refused(learner):
    learner.writes("atp", "What makes ATP?")
    learner.syncs()
    learner.rates("atp")
    entries = list(learner.journal.facts.entries(after=1))

    async def write_twice(engine):
        for store in [await Store.on(engine), await Store.on(engine)]:
            await store.put_facts(entries, {"atp"})

    with pytest.raises(ProblemError, match="Something else is writing"):
        learner.asks(write_twice)
    assert learner.graph_matches_journal()


def test_a_rebuild_spares_other_vaults_and_other_clients_nodes(learner, settings, tmp_path):
    other = Learner(tmp_path / "other", settings)
    other.writes("card", "Capital of Chile")
    other.syncs()
    learner.cypher("CREATE (:Entity {group_id: $group_id, name: 'mine'})")
    learner.writes("card", "Capital of Peru")
    learner.syncs()

    assert (learner.searches("Chile"), other.searches("Chile")) == ([], ["card"])
    assert other.graph_matches_journal()
    assert learner.cypher("MATCH (n:Entity {group_id: $group_id, name: 'mine'}) RETURN n.name")


def test_switching_engines_back_and_forth_loses_nothing(learner, settings):
    learner.writes("atp", "What makes ATP?")
    for reps, engine in enumerate([Graph(), settings, Graph(), settings], start=1):
        learner.switches_to(engine)
        learner.rates("atp")
        learner.syncs()
        assert learner.graph_matches_journal()
        assert learner.entity("atp").attributes["reps"] == reps


def test_a_stock_client_finds_cards_and_relations_with_an_embedder_of_its_own(
    learner, neo4j_server
):
    class Unrelated(Embedder):
        async def create(self, input_data):
            return [1.0] * 1024

    async def search(query):
        driver = Neo4jDriver(neo4j_server.uri, "neo4j", neo4j_server.password)
        graphiti = offline_client(driver, Unrelated(neo4j_server.settings))
        try:
            return await graphiti.search_(
                query, COMBINED_HYBRID_SEARCH_RRF, [learner.target.group_id]
            )
        finally:
            await graphiti.close()

    learner.writes("atp", "What makes ATP?", "Mitochondria")
    learner.writes("cell", "What is a cell?")
    learner.links("cell", "edge", "atp", "has mitochondria")
    learner.links("cell", "group", "g1", "Basics")
    learner.syncs()

    found = asyncio.run(search("mitochondria"))
    assert found.nodes[0].attributes["card_id"] == "atp"
    assert found.edges[0].fact == "has mitochondria"
