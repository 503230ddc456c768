"""Values that users hold in journals, graphs and vaults. Each was taken from format 1.

A failure here is a broken format: mend the code, never the value.
"""

import base64
from datetime import time
from pathlib import Path

import msgspec
import zstandard
from fsrs.scheduler import DEFAULT_PARAMETERS

from canvas_daemon.config.schema import Graph
from canvas_daemon.formats.canvas.reading import meaning, parse_canvas
from canvas_daemon.graph.target import GraphTarget
from canvas_daemon.pages.memory_map import is_unedited
from canvas_daemon.planner.stored_policy import fingerprint, read_policy
from canvas_daemon.planner.values import Learner
from canvas_daemon.study.facts import Reviewed
from canvas_daemon.tuning.review_log import DayStart, decode_log, encode_log
from canvas_daemon.tuning.simulator_config import SimulatorConfig
from tests.desk import GREEN, RED, YELLOW, edge, node

EVERY_FIELD = """{"nodes": [
  {"id": "a", "type": "text", "text": "It's \\"北京\\"\\n\\\\ \\u200b", "x": -1.5, "y": 2,
   "width": 3, "height": 4e20, "color": "#0A5", "canvasDaemon": true},
  {"id": "b", "type": "file", "file": "N.md", "subpath": "#H"},
  {"id": "c", "type": "link", "url": "https://example.org", "color": 4},
  {"id": "d", "type": "group", "label": "G"}
], "edges": [
  {"id": "e", "fromNode": "a", "toNode": "b"},
  {"id": "f", "fromNode": "b", "toNode": "c", "fromSide": "top", "toSide": "left",
   "fromEnd": "arrow", "toEnd": "none", "label": "L", "color": "2"}
]}""".encode()

STORED_LOG = base64.b64decode(
    "KLUv/SSRVQQA5AeDp3ZlcnNpb24BqWRheV9zdGFydIKlY2xvY2uoMDQ6MzA6MDCjdXRjw6djb2x1bW5zhqRjYXJk"
    "xBAHAAEAAKJhdMQQAGjlz4sBAAAAxAvVpnJhdGluZ8QCAQSoZHVvbsQIUBQAAP////+lc3RhdGXEAgD/pnRyYWlu"
    "c8QCAQADADBDWQlsDQAFbg54/Q=="
)
STORED_POLICY = b"""{"version": 1, "learner": "4487f90e909c6e53", "discount": 0.9,
  "weights": [0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 4.5, 5.0], "held_out_seeds": 20,
  "percent_more_than_greedy": {"mean": 1.5, "low": 0.5, "high": 2.5}}"""


def draw_every_kind_of_card(desk):
    desk.configure(study={"edges_are_questions": True})
    desk.write("Notes/Cell.md", "# Parts\nA membrane")
    desk.draw(
        node("plain", "Why is the sky blue?", RED, y=0),
        node("back", "Scattering", YELLOW),
        node("pair", "Unit of life :: the cell", y=1),
        node("list", "chat ::: cat\nchien :: dog", y=2),
        node("cloze", "{{c1::北京}}是{{c2::首都}}", y=3),
        node("highlight", "Water boils at ==100== degrees", y=4),
        node("note", colour=GREEN, type="file", file="Notes/Cell.md", subpath="#Parts", y=5),
        node("link", colour=GREEN, type="link", url="https://example.org", y=6),
        edge("plain", "back"),
        edge("pair", "note", label="has"),
    )


def test_card_ids_and_the_parts_and_contents_that_recognise_them(desk):
    draw_every_kind_of_card(desk)
    with desk.open() as workspace:
        cards = [(card.id, card.part, card.content) for card in workspace.journal.cards.all()]
    assert cards == [
        ("a6cf9857390e", "", "0624f91960274212"),
        ("af6999313548", "", "aaa550c975ebb0b4"),
        ("5dfa8b3934f2", "l6db39790", "ad64bd1ef3b8069f"),
        ("246fa0b35989", "l6db39790reverse", "360c094cf711b914"),
        ("fe7fa120c752", "l8ca7cac5", "39c30d22f171a546"),
        ("beb2019ac678", "c1", "8c6e3883c8c2f2ad"),
        ("c7d5e4293635", "c2", "5686a2356160a18e"),
        ("6de16aff068b", "ha9acd322", "8f6397dde9450344"),
        ("b51d2d251bfd", "", "d981d40258cc4eb9"),
        ("c7b745a69834", "", "4c634deaf431b650"),
        ("631eddfee57d", "edge", "e1d21357698c2a50"),
    ]


def test_offer_keys_and_review_ids(desk):
    desk.draw(node("pair", "Unit of life :: the cell", GREEN))
    desk.wait(days=1)
    (offer,) = desk.offers()
    desk.answer(offer, RED)
    with desk.open() as workspace:
        reviews = [e for e in workspace.journal.facts.entries() if isinstance(e.fact, Reviewed)]
    assert (offer.path, offer.key) == (
        "Reviews/review_trigger_1_20260303_100002.canvas",
        "672fc6efc5d7",
    )
    assert [entry.fact.review.id for entry in reviews] == ["fcc2a0c33622", "bcaceccf7569"]
    assert reviews[0].id == "531582a797ec86e71af3512034af2ebc"


def test_the_digest_of_a_published_canvas():
    assert meaning(parse_canvas(EVERY_FIELD)) == (
        "4fe6f1d27f4e6feadc915cf6b4296350d07873bdcebd8cdd4fc4752dbe9bfcfe"
    )


def test_the_seal_of_a_map():
    sealed = EVERY_FIELD.replace(b'"id": "d"', b'"id": "map_seal_95f1a81c5dbc4632"')
    assert is_unedited("Study/Biology.canvas", parse_canvas(sealed))
    assert not is_unedited("Study/Other.canvas", parse_canvas(sealed))


def test_graph_uuids():
    target = GraphTarget(Graph(), Path(), "v0123456789abcdef")
    kinds = ("card", "fact", "group", "note", "mention", "relation")
    assert [target.uuid(kind, "北京 1") for kind in kinds] == [
        "ab0e5e09-e96c-5b42-853a-1230f764a0e9",
        "7f9ee844-a708-5e02-9c0c-a00e5f087b9c",
        "9299f80c-60e9-5de9-a355-69893eac3e06",
        "8e6048f2-52a1-5d72-876a-b3a994640822",
        "c8976c91-7961-5543-acd6-9222672d8c34",
        "fff17cba-26f8-569e-87a0-decc8db24da3",
    ]


def test_the_stored_review_log():
    log = decode_log(STORED_LOG, "imported-reviews.zst")
    assert {name: column.tolist() for name, column in log.columns().items()} == {
        "card": [7, 2**40],
        "at": [1_700_000_000_000, 1_700_086_400_000],
        "rating": [1, 4],
        "duration": [5200, -1],
        "state": [0, -1],
        "trains": [True, False],
    }
    assert log.day_start == DayStart(time(4, 30), utc=True)
    assert zstandard.decompress(encode_log(log)) == zstandard.decompress(STORED_LOG)


def test_the_stored_policy_and_the_learner_that_it_names():
    policy = read_policy(STORED_POLICY)
    assert policy.learner == fingerprint(Learner(DEFAULT_PARAMETERS, SimulatorConfig(), 0.9, 36500))
    assert policy.winner == "q_learning"
    assert msgspec.json.decode(policy.encode()) == msgspec.json.decode(STORED_POLICY)
