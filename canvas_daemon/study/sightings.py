"""A canvas to what can be seen on it: cards and their marks, and answers to offers."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping

from canvas_daemon.canvas.model import YELLOW, Canvas, Node
from canvas_daemon.study import markdown
from canvas_daemon.study.faces import faces_of, is_note
from canvas_daemon.study.facts import Face, Value
from canvas_daemon.study.ids import digest
from canvas_daemon.study.places import Marks
from canvas_daemon.study.ratings import split_score

_OFFER_NODE = re.compile(r"([qabf])_([0-9a-f]{12})")


class Sighting(Value, frozen=True):
    """A node that is, or could become, a card."""

    node_id: str
    part: str
    face: Face
    content: str
    marks: Marks
    qualifies: bool
    """It has what makes a node a card. One that is a card already stays one without it."""

    @property
    def key(self) -> tuple[str, str]:
        return self.node_id, self.part


class OfferSighting(Value, frozen=True):
    question: Node | None = None
    answer: Node | None = None

    def marks(self, before: Marks) -> Marks:
        """Deleting one of the two nodes is tidying up, so what it last showed still holds."""
        question_colour = self.question.colour if self.question else before.question_colour
        if self.answer is None:
            return Marks(before.colour, before.score, before.text, question_colour)
        text, score = split_score(self.answer.text)
        return Marks(self.answer.colour, score, text, question_colour)


def learners_nodes(canvas: Canvas) -> list[Node]:
    return [node for node in canvas.nodes if not (node.generated or _OFFER_NODE.fullmatch(node.id))]


def is_tagged(canvas: Canvas, tag: str) -> bool:
    return any(markdown.has_tag(node.text, tag) for node in learners_nodes(canvas))


def notes_shown(canvas: Canvas) -> set[str]:
    return {node.file for node in learners_nodes(canvas) if is_note(node.file)}


def offers_on(canvas: Canvas) -> dict[str, OfferSighting]:
    nodes = {node.id: node for node in canvas.nodes}
    keys = (found[2] for found in map(_OFFER_NODE.fullmatch, nodes) if found and found[1] in "qa")
    return {key: OfferSighting(nodes.get(f"q_{key}"), nodes.get(f"a_{key}")) for key in keys}


def cards_on(
    canvas: Canvas, notes: Mapping[str, str], rating_colours: Collection[str]
) -> list[Sighting]:
    """In reading order."""
    nodes = sorted(learners_nodes(canvas), key=lambda node: (node.y, node.x, node.id))
    faces = {node.id: faces_of(node, notes) for node in nodes if node.colour != YELLOW}
    yellow_texts = _yellow_texts(canvas, nodes, {id_ for id_ in faces if faces[id_].by_part})
    sightings = []
    for node in nodes:
        if node.id not in faces:
            continue
        by_part, explicit = faces[node.id]
        yellow = yellow_texts.get(node.id)
        back, attempt, score = "", "", None
        if yellow:
            back, _ = split_score("\n\n".join(yellow.values()))
            # In order of id, so that moving the nodes about does not look like a new attempt.
            attempt, score = split_score("\n\n".join(yellow[id_] for id_ in sorted(yellow)))
        qualifies = explicit or bool(yellow) or node.colour in rating_colours
        for part, face in by_part.items():
            is_back = face.back is None and back
            sightings.append(
                Sighting(
                    node_id=node.id,
                    part=part,
                    face=Face(face.front, back) if is_back else face,
                    content=digest(node.text.strip(), node.file, node.subpath, node.url, part),
                    marks=Marks(node.colour, score, "" if is_back else attempt),
                    qualifies=qualifies,
                )
            )
    return sightings


def _yellow_texts(canvas: Canvas, nodes: list[Node], owners: set[str]) -> dict[str, dict[str, str]]:
    """The filled yellow nodes that belong to each node: their text by id, in reading order."""
    joined: dict[str, set[str]] = defaultdict(set)
    pointing: dict[str, set[str]] = defaultdict(set)
    for tail, head in (edge.arrow for edge in canvas.edges):
        if tail in owners:
            joined[head].add(tail)
            pointing[head].add(tail)
        if head in owners:
            joined[tail].add(head)
    texts: dict[str, dict[str, str]] = defaultdict(dict)
    for node in nodes:
        if node.colour == YELLOW and (text := _shown_text(node)):
            claims = joined[node.id] if len(joined[node.id]) == 1 else pointing[node.id]
            if len(claims) == 1:
                texts[next(iter(claims))][node.id] = text
    return texts


def _shown_text(node: Node) -> str:
    if node.file:
        return markdown.link_to(node.file + node.subpath, embed=True)
    return node.url or markdown.without_front_matter(node.text).strip()
