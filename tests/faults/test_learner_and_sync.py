"""A learner and a sync tool, at random, against a model of what should count as a review.

The model knows who did what, which the daemon has to work out from files.
`make test-long` runs many more examples.
"""

import copy
import os
import shutil
import tempfile
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path
from zoneinfo import ZoneInfo

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from canvas_daemon.study.facts import Published
from tests.desk import AGAIN, BIOLOGY, EASY, GREEN, ORANGE, PURPLE, RED, YELLOW, Desk, node

RATINGS = {RED: 1, ORANGE: 2, GREEN: 3, PURPLE: 4}
CARDS = {"Paris": "Capital of France", "oxygen": "The gas we breathe", "Mozart": "Who wrote Figaro"}
CORRECTION = timedelta(seconds=120)
SPARE = "Study/Spare.canvas"

backs = st.sampled_from(list(CARDS))
colours = st.sampled_from(list(RATINGS))
picks = st.integers(0, 99)


@dataclass
class Review:
    back: str
    at: datetime
    rating: int
    decided: datetime
    offer: str | None = None
    typed: bool = False


class LearnerAndSync(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.desk = Desk(self.folder)
        self.serial = count()
        self.path = BIOLOGY
        self.nodes = {back: node(back, f"{front} :: {back}") for back, front in CARDS.items()}
        self.reviews = []
        self.touched_offers = set()
        self.written = {}
        self.versions = []
        self.before_restore = None
        self.save()

    def teardown(self):
        shutil.rmtree(self.folder)

    # The vault

    def put(self, path, content, at=None):
        self.desk.write(path, content, at)
        self.written[path] = (self.desk.vault / path).read_bytes()

    def remove(self, path):
        (self.desk.vault / path).unlink()
        del self.written[path]

    def save(self, at=None):
        self.put(self.path, {"nodes": list(self.nodes.values())}, at)
        self.versions.append((copy.deepcopy(self.nodes), at or self.desk.now))
        self.desk.run()

    def colouring(self, nodes=None):
        return {back: each.get("color", "") for back, each in (nodes or self.nodes).items()}

    def untouched_offers(self):
        offers = self.desk.offers() + self.desk.offers("Reviews/Archive")
        fresh = (offer for offer in offers if offer.key not in self.touched_offers)
        return list({offer.key: offer for offer in reversed(list(fresh))}.values())

    def take_offer(self, pick):
        offers = self.untouched_offers()
        offer = offers[pick % len(offers)]
        self.touched_offers.add(offer.key)
        return offer, next(back for back, front in CARDS.items() if offer.front.startswith(front))

    # The model

    def day(self, moment):
        local = moment.astimezone(ZoneInfo(self.desk.settings["timezone"]))
        return (local.replace(tzinfo=None) - timedelta(hours=4)).date()

    def expect_colour(self, back, colour, now):
        own = sorted(
            (r for r in self.reviews if r.back == back and r.at <= now), key=lambda r: r.at
        )
        if not colour:
            own = [review for review in own if review.offer is None]
            if own and now - own[-1].decided <= CORRECTION:
                self.reviews.remove(own[-1])
            return
        last = own[-1] if own else None
        overrules = last and last.typed and self.day(last.at) == self.day(now)
        if last and (overrules or now - last.decided <= CORRECTION):
            last.rating, last.decided, last.typed = RATINGS[colour], now, False
        else:
            self.reviews.append(Review(back, now, RATINGS[colour], now))

    # The learner

    @rule(back=backs, colour=colours | st.just(""))
    def colour(self, back, colour):
        if self.colouring()[back] == colour:
            return
        self.nodes[back]["color"] = colour
        self.save()
        if self.colouring() != self.before_restore:
            self.expect_colour(back, colour, self.desk.now)
        self.before_restore = None

    @rule(seconds=st.sampled_from([30, 600, 86_400, 86_400, 6 * 86_400]))
    def wait(self, seconds):
        self.desk.wait(seconds=seconds)

    @rule(back=backs)
    def reword_and_move(self, back):
        self.nodes[back] |= {
            "text": f"{CARDS[back]}{'?' * (next(self.serial) % 3)} :: {back}",
            "x": next(self.serial),
        }
        self.save()

    @rule(back=backs, paste_first=st.booleans())
    def cut_and_paste_there_and_back(self, back, paste_first):
        for source in (self.path, SPARE):
            cut = self.nodes.pop(back) if source == self.path else self.away
            pasted = {**cut, "id": f"{next(self.serial):016x}"}
            self.away = pasted
            if source == SPARE:
                self.nodes[back] = pasted
            steps = [
                lambda source=source, pasted=pasted: self.put(
                    SPARE, {"nodes": [] if source == SPARE else [pasted]}
                ),
                lambda: self.put(self.path, {"nodes": list(self.nodes.values())}),
            ]
            for step in steps if paste_first == (source == self.path) else reversed(steps):
                step()
                self.desk.run()
        self.versions = []

    @rule()
    def rename(self):
        old, self.path = (
            self.path,
            f"Study/{next(self.serial) % 3}/Renamed {next(self.serial)}.canvas",
        )
        self.desk.rename(old, self.path)
        self.written[self.path] = self.written.pop(old)
        self.before_restore = None
        self.desk.run()

    @rule()
    def delete_and_restore(self):
        content = self.written[self.path]
        self.remove(self.path)
        self.desk.run()
        self.put(self.path, content)
        self.desk.run()

    @precondition(lambda self: self.untouched_offers())
    @rule(pick=picks, first=colours, then=st.none() | colours | st.just(YELLOW))
    def colour_an_offer(self, pick, first, then):
        offer, back = self.take_offer(pick)
        self.desk.answer(offer, first)
        review = Review(back, self.desk.now, RATINGS[first], self.desk.now, offer.key)
        if then and then != first:
            self.desk.answer(offer, then)
            review.rating, review.decided = RATINGS.get(then), self.desk.now
        if review.rating:
            self.reviews.append(review)
        self.written[offer.path] = (self.desk.vault / offer.path).read_bytes()

    @precondition(lambda self: self.untouched_offers())
    @rule(pick=picks, right=st.booleans())
    def type_an_answer(self, pick, right):
        offer, back = self.take_offer(pick)
        text = back if right else "I don't know"
        self.desk.answer(offer, text=text[:2])
        self.desk.answer(offer, text=text)
        at = self.desk.now
        self.written[offer.path] = (self.desk.vault / offer.path).read_bytes()
        self.desk.wait(seconds=20)
        self.reviews.append(Review(back, at, EASY if right else AGAIN, at, offer.key, typed=True))

    # The sync tool, git and the machine

    @rule(back=backs, colour=colours)
    def conflict_copy_comes_and_goes(self, back, colour):
        nodes = {**self.nodes, back: {**self.nodes[back], "color": colour}}
        path = f"Study/Biology (conflicted copy {next(self.serial)}).canvas"
        self.put(path, {"nodes": list(nodes.values())})
        self.desk.run()
        self.remove(path)
        self.desk.run()

    @rule(
        edits=st.dictionaries(backs, colours, min_size=1),
        pick=picks,
        by_git=st.booleans(),
        undone=st.booleans(),
    )
    def earlier_version_returns(self, edits, pick, by_git, undone):
        self.save()
        for back, colour in edits.items():
            self.colour(back, colour)
        earlier, saved_at = self.versions[(-2 - pick) % len(self.versions)]
        current, colouring = self.nodes, self.colouring()
        differing = sum(
            colouring[back] != colour for back, colour in self.colouring(earlier).items()
        )
        if by_git and differing == 1:
            return  # One node going back with a fresh mtime cannot be told from a review.
        self.nodes = copy.deepcopy(earlier)
        undoes_a_restore = self.colouring() == self.before_restore
        self.save(None if by_git else saved_at)
        if differing:
            self.before_restore = None if undoes_a_restore else colouring
            if undone and not undoes_a_restore:
                self.nodes, self.before_restore = current, None
                self.save()

    @rule(fraction=st.floats(0, 0.99))
    def half_written_save(self, fraction):
        content = self.written[self.path]
        self.put(self.path, content[: int(len(content) * fraction)])
        self.desk.run()
        self.put(self.path, content)
        self.desk.run()

    @precondition(lambda self: self.untouched_offers())
    @rule(pick=picks, colour=colours)
    def late_answer_from_a_phone(self, pick, colour):
        offer, back = self.take_offer(pick)
        canvas, answered_at = self.desk.read(offer.path), self.desk.now + timedelta(minutes=5)
        next(n for n in canvas["nodes"] if n["id"] == f"a_{offer.key}")["color"] = colour
        self.desk.wait(days=2)
        for _ in range(2):
            self.put(f"Phone/{next(self.serial)}.canvas", canvas, answered_at)
            self.desk.run()
        self.reviews.append(Review(back, answered_at, RATINGS[colour], answered_at, offer.key))

    @rule(days=st.sampled_from([-400, -1, 3]))
    def clock_is_wrong_for_a_while(self, days):
        self.desk.wait(days=days)
        self.desk.now -= timedelta(days=min(days, 0))

    @rule(zone=st.sampled_from(["UTC", "Asia/Tokyo", "America/Los_Angeles"]), fuzz=st.booleans())
    def settings_change(self, zone, fuzz):
        self.desk.configure(
            timezone=zone, fsrs={"enable_fuzz": fuzz}, study={"exclude": [f"{zone}/**"]}
        )
        self.desk.run()

    @rule()
    def journal_is_lost(self):
        self.desk.lose_journal()
        self.desk.run()
        self.before_restore = None

    # The promises. Every pass above is also a restart.

    @invariant()
    def history_is_the_models(self):
        cards = {card.id: card.back for card in self.desk.cards()}
        assert sorted(cards.values()) == sorted(CARDS)
        history = [(cards.get(r.card), r.at, r.rating) for r in self.desk.history()]
        assert Counter(history) == Counter((r.back, r.at, r.rating) for r in self.reviews)

    @invariant()
    def no_file_of_the_learners_has_changed(self):
        for path, content in self.written.items():
            file = self.desk.vault / path
            if not file.exists():
                file = file.parent / "Archive" / file.name
            if not any(
                other != path and other.endswith(f"Archive/{file.name}") for other in self.written
            ):
                assert file.read_bytes() == content

    @invariant()
    def no_card_is_offered_twice_in_a_firing(self):
        with self.desk.open() as workspace:
            facts = [entry.fact for entry in workspace.journal.facts.entries()]
        offers = [(f.at, o.card) for f in facts if isinstance(f, Published) for o in f.offers]
        assert len(offers) == len(set(offers))


TestLearnerAndSync = LearnerAndSync.TestCase
TestLearnerAndSync.settings = settings(
    max_examples=int(os.environ.get("EXAMPLES", 5)),
    stateful_step_count=30,
    derandomize=True,
    database=None,
    phases=[Phase.generate],  # Shrinking replays whole vaults, which takes many minutes.
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
