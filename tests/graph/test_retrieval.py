"""Search and neighbours, on either engine."""

import pytest
from msgspec.structs import replace

from canvas_daemon.errors import ProblemError
from canvas_daemon.study import facts

CARDS = {
    "atp": ("What do mitochondria make?", "ATP, by oxidative phosphorylation"),
    "light": ("What does photosynthesis need?", "Light, water and carbon dioxide"),
    "coffee": ("un café", "a coffee"),
    "光合": ("光合作用发生在哪里？", "叶绿体"),
    "线粒体": ("线粒体的功能是什么？", "合成ATP"),
    "euler": ("Euler's identity", r"$e^{i\pi} + 1 = 0$"),
}


def test_search_finds_words_their_forms_and_chinese_and_nothing_else(learner):
    for card, face in CARDS.items():
        learner.writes(card, *face)
    learner.links("atp", "group", "g1", "Volcanoes")
    learner.syncs()

    assert learner.searches("mitochondrion") == ["atp"]
    assert learner.searches("what is carbon dioxide") == ["light"]
    assert learner.searches("CAFE") == ["coffee"]
    assert learner.searches("叶绿体")[0] == "光合"
    assert sorted(learner.searches("ＡＴＰ")) == ["atp", "线粒体"]
    assert len(learner.searches("ATP", limit=1)) == 1
    assert learner.searches("volcanoes") == []
    for query in ("", " \n", "*", "\x00\udcff", "') DETACH DELETE n //", "~x:(y", "zq " * 50_000):
        assert learner.searches(query) == []


def test_one_word_finds_a_long_card_among_many_short_ones(learner):
    with learner.journal.transaction():
        for number in range(400):
            learner.writes(f"c{number}", f"Zeppelia {number}")
        learner.writes("long", "History", " ".join(map(str, range(3000))) + " Zeppelin")
    learner.syncs()

    assert learner.searches("zeppelin", limit=1) == ["long"]


def test_search_follows_rewording_deletion_and_return(learner):
    learner.writes("card", "Capital of Peru")
    learner.syncs()
    learner.writes("card", "Capital of Chile")
    learner.syncs()
    assert (learner.searches("Peru"), learner.searches("Chile")) == ([], ["card"])

    learner.records(facts.CardDormant, "card")
    learner.syncs()
    assert learner.searches("Chile") == []

    learner.writes("card", "Capital of Chile")
    learner.syncs()
    assert learner.searches("Chile") == ["card"]


def test_neighbours_come_from_valid_structure_and_from_likeness(learner):
    learner.writes("missed", "Where does the Krebs cycle happen?")
    learner.writes("alike", "What does the Krebs cycle yield?")
    for card in ("before", "after", "grouped", "note", "unjoined", "left", "deleted", "cousin"):
        learner.writes(card, card)
    for card in ("before", "unjoined", "deleted", "missed"):
        learner.links(card, "edge", "missed")
    learner.links("missed", "edge", "after")
    learner.links("cousin", "edge", "after")
    for card in ("missed", "grouped", "before", "left"):
        learner.links(card, "group", "g1", "Respiration")
    learner.links("missed", "mentions", "enzymes")
    learner.links("note", "shows", "enzymes")
    learner.unlinks("unjoined", "edge", "missed")
    learner.unlinks("left", "group", "g1", "Respiration")
    learner.records(facts.CardDormant, "deleted")
    learner.syncs()

    assert learner.neighbours("missed") == {
        "before": "prerequisite",
        "after": "neighbour",
        "grouped": "neighbour",
        "note": "neighbour",
        "alike": "similar",
    }
    assert learner.neighbours("left") == learner.neighbours("unknown") == {}


@pytest.mark.models
def test_naming_a_model_embeds_again_and_finds_by_meaning(learner):
    pytest.importorskip("transformers")
    for card, face in CARDS.items():
        learner.writes(card, *face)
    learner.links("atp", "group", "g1", "Cells")
    learner.syncs()
    by_words = learner.target.settings
    assert learner.searches("how plants feed") == []

    model = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    learner.switches_to(replace(by_words, embedding_model=model))
    learner.syncs()
    assert learner.searches("how plants feed")[0] in ("light", "光合")
    assert learner.searches("咖啡")[0] == "coffee"

    learner.switches_to(by_words)
    learner.syncs()
    assert learner.searches("coffee") == ["coffee"]


def test_a_model_that_cannot_be_loaded_is_named_and_removing_it_recovers(learner, tmp_path):
    learner.writes("card", "Capital of Peru")
    learner.syncs()
    before = learner.target.settings

    learner.switches_to(replace(before, embedding_model=str(tmp_path)))
    with pytest.raises(ProblemError, match=r"graph\.embedding_model"):
        learner.syncs()
    with pytest.raises(ProblemError, match="not embedded yet"):
        learner.searches("Peru")

    learner.switches_to(before)
    learner.syncs()
    assert learner.searches("Peru") == ["card"]
