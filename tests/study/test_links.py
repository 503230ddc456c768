from canvas_daemon.study.facts import Unlinked
from tests.desk import BIOLOGY, GREEN, edge, node

CELL = node("cell", "See [[Notes/Life|it]], ![[a.png]] and `[[code]]`", GREEN)
GENE = node("gene", colour=GREEN, y=900, type="file", file="Notes/Gene.md")
GROUP = node("group", type="group", label="Basics", width=500, height=500)


def facts_and_links(desk):
    with desk.open() as workspace:
        links = workspace.journal.cards.links_from(card.id for card in desk.cards())
        return [entry.fact for entry in workspace.journal.facts.entries()], {
            (k.relation, k.label) for k in links
        }


def test_edges_groups_and_wikilinks_are_recorded_and_so_is_their_removal(desk):
    desk.draw(CELL, GENE, GROUP, edge("cell", "gene", label="holds"))
    facts, links = facts_and_links(desk)
    assert links == {
        ("edge", "holds"),
        ("group", "Basics"),
        ("mentions", "Life"),
        ("shows", "Gene"),
    }
    desk.draw(CELL, GENE, path="Study/A copy without them.canvas")
    assert facts_and_links(desk)[0] == facts
    desk.draw(CELL, GENE, GROUP, path=BIOLOGY)
    since = facts_and_links(desk)[0][len(facts) :]
    assert [fact.link.label for fact in since if isinstance(fact, Unlinked)] == ["holds"]
