"""Matching the nodes of one canvas to cards and offers, and noting whose marks have changed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from canvas_daemon.operations.homes import card_seen
from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.study import identity
from canvas_daemon.study.days import Instant
from canvas_daemon.study.ids import unused_id
from canvas_daemon.study.places import AS_PUBLISHED, UNMARKED, CanvasRecord, Marks, Place
from canvas_daemon.study.restores import Change, latest
from canvas_daemon.study.sightings import OfferSighting, Sighting


class Matcher:
    """Stores each place as it goes, and leaves in its attributes what the caller must act on."""

    def __init__(
        self,
        workspace: Workspace,
        path: str,
        saved_at: Instant,
        record: CanvasRecord,
        before: Sequence[Place],
        created: set[str],
        now: Instant,
    ) -> None:
        self._workspace = workspace
        self._journal = workspace.journal
        self._path = path
        self._saved_at = saved_at
        self._now = now
        self._was_decoration = dict(record.decoration)
        self._before = {place.key: place for place in before}
        self._by_node: dict[str, list[Place]] = defaultdict(list)
        for place in before:
            self._by_node[place.node_id].append(place)
        self._created = created
        self._offered_at: dict[str | None, Instant] = {}

        self.present: list[Place] = []
        self.newly_marked: list[Place] = []
        self.changes: list[Change] = []
        self.first_marks: list[Change] = []
        self.decoration: list[tuple[str, str]] = []
        self.unsettled: set[str] = set()

    def time_of(self, place: Place) -> Instant:
        """The file's mtime: not after now, and not before the offer."""
        at = min(self._saved_at, self._now)
        return max(at, self._offered_at.get(place.offer, at))

    def match_cards(self, sightings: Sequence[Sighting], *, adopting: bool) -> None:
        self._follow_edited_highlights(sightings)
        strangers = [s for s in sightings if not self._match_known(s, adopting)]
        if not strangers:
            return
        places = self._journal.places
        namesakes, twins = defaultdict(list), defaultdict(list)
        for place in places.with_node_id(s.node_id for s in strangers):
            if place.path != self._path:
                namesakes[place.key].append(place)
        for place in places.with_content(s.content for s in strangers):
            twins[place.content].append(place)
        in_copy = identity.is_copy(sightings, (p for each in namesakes.values() for p in each))
        for sighting in strangers:
            card = identity.by_node_id(
                sighting, namesakes[sighting.key], in_copy=in_copy
            ) or identity.by_content(twins[sighting.content], self._is_placed)
            if card:
                self._arrive(self._place(sighting, card), None)
            elif sighting.qualifies:
                self._create(sighting, twins[sighting.content], adopting)
            elif sighting.marks.colour:
                self.decoration.append((sighting.node_id, sighting.marks.colour))

    def match_offers(self, sightings: Mapping[str, OfferSighting]) -> None:
        if not sightings:
            return
        for key, (card, offered_at) in self._journal.offers.find(sightings).items():
            self._offered_at[key] = offered_at
            here = self._before.get((f"q_{key}", ""))
            marks = sightings[key].marks(here.marks if here else AS_PUBLISHED)
            if here and here.live:
                self._update(here, marks)
            else:
                self._arrive(Place(self._path, f"q_{key}", card, marks, 0, offer=key), here)

    def _follow_edited_highlights(self, sightings: Sequence[Sighting]) -> None:
        """A highlight's card is named by its text, so editing that text renames its place."""
        keys = {sighting.key for sighting in sightings}
        for sighting in (s for s in sightings if s.part and s.key not in self._before):
            lost = [
                p
                for p in self._by_node[sighting.node_id]
                if p.key not in keys and p.key in self._before
            ]
            if old := identity.edited_highlight(sighting, lost):
                self._journal.places.remove(self._before.pop(old.key))
                self._before[sighting.key] = replace(old, part=sighting.part)

    def _match_known(self, sighting: Sighting, adopting: bool) -> bool:
        """Handle a node that this file has held before. False if it must be looked for."""
        here = self._before.get(sighting.key)
        if here is None:
            return False
        edited = (sighting.face, sighting.content) != (here.face, here.content)
        diverged = edited and identity.has_diverged(sighting.face, self._elsewhere(here))
        if not here.live:
            if not diverged:
                self._arrive(self._place(sighting, here.card), here)
            return not diverged
        if edited:
            if here.face and here.face.back == sighting.marks.text != sighting.face.back:
                # The card has gained a back of its own; its old yellow back is no new attempt.
                here = replace(here, marks=replace(here.marks, text=sighting.marks.text))
            here = replace(
                here, face=sighting.face, content=sighting.content, edited_at=self._saved_at
            )
            if diverged:
                here = replace(here, card=self._new_card(sighting, adopting))
            self._journal.places.put(here)
        self._update(here, sighting.marks)
        return True

    def _update(self, here: Place, marks: Marks) -> None:
        if marks == here.marks and not here.restored:
            self.present.append(here)
        else:
            self._compare(here, replace(here, marks=marks, restored=False))

    def _arrive(self, place: Place, here: Place | None) -> None:
        """A known card or offer has turned up in this file, or come back to it."""
        elsewhere = self._elsewhere(place)
        before = identity.baseline(place.marks, here, elsewhere)
        if place.offer:
            if before is None and self._may_answer(place, here, elsewhere):
                before = replace(place, marks=AS_PUBLISHED)
            for other in elsewhere:
                if not other.live and other.marks == place.marks:
                    self._journal.places.remove(other)  # The canvas was moved: one record will do.
        else:
            self.unsettled.add(place.card)
        typed_at = max((p.typed_at for p in elsewhere), default=here.typed_at if here else 0)
        self._compare(before, replace(place, typed_at=typed_at))

    def _may_answer(self, place: Place, here: Place | None, elsewhere: Sequence[Place]) -> bool:
        known = [here, *elsewhere] if here else elsewhere
        if place.marks == AS_PUBLISHED or any(other.marks == place.marks for other in known):
            return False
        if not known:
            # After a restore no place is known, and an answer that was undone must stay undone.
            return not self._journal.offers.was_touched(place.offer or "")
        return not any(r.offer == place.offer for r in self._journal.reviews.of(place.card))

    def _compare(self, before: Place | None, after: Place) -> None:
        if before and before.restored:
            before = replace(before, marks=replace(before.marks, text=after.marks.text))
        if after.marks != after.blank or after.marked_at:
            marked_at = latest(before.marked_at if before else 0, self._saved_at, self._now)
            after = replace(after, marked_at=marked_at)
        if before and before.marks != after.marks:
            if before.marks.text != after.marks.text:
                after = replace(after, typed_at=self.time_of(after))
            self.changes.append(Change(before, after))
            if not after.offer:
                self.unsettled.add(after.card)
        self._keep(after)

    def _create(self, sighting: Sighting, twins: Sequence[Place], adopting: bool) -> None:
        place = self._place(sighting, self._new_card(sighting, adopting))
        place = replace(place, typed_at=self.time_of(place))
        self._keep(place)
        pasted = any(t.marks == place.marks and t.card not in self._created for t in twins)
        if pasted or (adopting and self._workspace.config.study.existing_colours == "ignore"):
            return
        # A colour that meant nothing until the colours were remapped is no rating now,
        # and one that rated a node's other cards says nothing about a cloze added since.
        old = Marks(self._was_decoration.get(sighting.node_id, UNMARKED.colour))
        if sibling := next((p for p in self._by_node[sighting.node_id] if p.live), None):
            old = replace(sibling.marks, text=place.marks.text)
        if old != place.marks:
            self.first_marks.append(Change(replace(place, marks=old), place))

    def _new_card(self, sighting: Sighting, adopting: bool) -> str:
        card = unused_id(self._journal.cards.exists, self._path, sighting.node_id, sighting.content)
        place = self._place(sighting, card)
        self._journal.append(card_seen(place, self.time_of(place), adopting, self._now))
        self._created.add(card)
        return card

    def _place(self, sighting: Sighting, card: str) -> Place:
        return Place(
            path=self._path,
            node_id=sighting.node_id,
            part=sighting.part,
            card=card,
            marks=sighting.marks,
            marked_at=self._saved_at,
            face=sighting.face,
            content=sighting.content,
        )

    def _keep(self, place: Place) -> None:
        self._journal.places.put(place)
        self.present.append(place)
        if place.marks != place.blank:
            self.newly_marked.append(place)

    def _elsewhere(self, place: Place) -> list[Place]:
        everywhere = self._journal.places.of(place.offer or place.card)
        return [other for other in everywhere if (other.path, other.key) != (place.path, place.key)]

    def _is_placed(self, card: str) -> bool:
        return any(place.live for place in self._journal.places.of(card))
