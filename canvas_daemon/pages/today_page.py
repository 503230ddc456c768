"""Today's page: what is waiting, how it is going, and what needs the learner's attention."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from canvas_daemon.config.schema import Config
from canvas_daemon.formats import markdown
from canvas_daemon.formats.quoting import callout, excerpt
from canvas_daemon.pages.today_words import TODAY_WORDS, TodayWords
from canvas_daemon.study.cards import Card
from canvas_daemon.study.days import Day
from canvas_daemon.study.triggers import CRAM
from canvas_daemon.surfaces.canvas.legend import Load, trigger_title
from canvas_daemon.surfaces.words import WORDS, Words, counted

SIGNATURE = "<!-- Written by canvas-daemon. -->"

_BAR = 10
_WIKILINK = re.compile(r"!?\[\[(?:[^\[\]|]*+\|)?([^\[\]]*+)\]\]")
_ESCAPED_COMMAND = re.compile(r"\\`(canvas-daemon [a-z -]+)\\`")


class Sitting(NamedTuple):
    """One review canvas."""

    path: str
    trigger: int
    day: Day
    source: str
    """The study canvas of its first card."""
    cards: int
    left: Load


class Listed(NamedTuple):
    card: Card
    siblings: Sequence[Card]


class Listing(NamedTuple):
    first: Sequence[Listed]
    total: int


class Paths(NamedTuple):
    heat_map: str
    forecast: str
    start_here: str
    maps: Sequence[str]


class Today(NamedTuple):
    day: Day
    has_cards: bool
    sittings: Sequence[Sitting]
    left: Load
    """A card that is on two canvases counts once."""
    backlog: int
    new_backlog: int
    next_day: Day | None
    """The first day in the forecast that has cards."""
    streak: int
    recalled: int
    asked: int
    missed: Listing
    backless: Listing
    suspended: Listing
    problems: Sequence[tuple[str, str, str]]
    """The subject, what happened, and the remedy."""


def today_page(today: Today, paths: Paths, config: Config) -> str:
    words, own = WORDS[config.language], TODAY_WORDS[config.language]
    blocks = [
        f"# {words.date(today.day)}",
        *(_problem(*problem, own) for problem in today.problems),
        _headline(today, paths, words, own),
        "\n".join(_sitting(each, config) for each in today.sittings if each.day == today.day),
        own.maps.format(" · ".join(map(_link, paths.maps))) if paths.maps else "",
    ]
    if ahead := [each for each in today.sittings if each.day > today.day]:
        lines = (_sitting(each, config, f"{words.date(each.day)} · ") for each in ahead)
        blocks += [f"## {own.ahead}", "\n".join(lines)]
    if today.has_cards:
        blocks += [
            f"## {own.record}",
            _figures(today, config.fsrs.desired_retention, words, own),
            markdown.link_to(paths.heat_map, embed=True),
            f"## {own.forecast}",
            markdown.link_to(paths.forecast, embed=True),
            own.forecast_note,
            *_listings(today, own),
        ]
    blocks += ["---", own.last_ran.format(words.date(today.day)), SIGNATURE]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _headline(today: Today, paths: Paths, words: Words, own: TodayWords) -> str:
    if not today.has_cards:
        return own.no_cards.format(_link(paths.start_here))
    if today.left.cards:
        return own.to_go.format(counted(words.cards, today.left.cards), _minutes(today.left, words))
    if any(sitting.day == today.day for sitting in today.sittings):
        return own.all_done
    if waiting := today.backlog + today.new_backlog:
        return own.not_offered.format(counted(words.cards, waiting), own.sooner)
    coming = own.next_day.format(words.date(today.next_day)) if today.next_day else ""
    return own.nothing_today.format(coming, own.sooner)


def _sitting(sitting: Sitting, config: Config, prefix: str = "") -> str:
    words, own = WORDS[config.language], TODAY_WORDS[config.language]
    if sitting.trigger == CRAM:
        title = words.cram_title.format(PurePosixPath(sitting.source).stem)
    else:
        title = trigger_title(sitting.trigger, config.triggers, words)
    done = sitting.cards - sitting.left.cards
    filled = max(_BAR * done // sitting.cards, done > 0)
    bar = "●" * filled + "○" * (_BAR - filled)
    parts = [markdown.link_to(sitting.path, title), own.progress.format(done, sitting.cards)]
    parts += [_minutes(sitting.left, words)] if sitting.left.cards else []
    return f"- `{bar}` {prefix}{' · '.join(parts)}"


def _minutes(load: Load, words: Words) -> str:
    return words.about_minutes.format(max(1, round(load.seconds / 60)))


def _figures(today: Today, desired: float, words: Words, own: TodayWords) -> str:
    recalled, asked = today.recalled, today.asked
    backlog = counted(words.cards, today.backlog)
    cells = (
        counted(words.days, today.streak),
        own.retention.format(recalled / asked, recalled, asked) if asked else "–",
        f"{desired * 100:g}%",
        own.and_new.format(backlog, today.new_backlog) if today.new_backlog else backlog,
    )
    return "\n".join(f"| {' | '.join(row)} |" for row in (own.figures, [":-:"] * 4, cells))


def _listings(today: Today, own: TodayWords) -> Iterator[str]:
    for (heading, advice), listing, remark in (
        (own.missed, today.missed, " · " + own.lapses.format("{lapses}")),
        (own.backless, today.backless, ""),
        (own.suspended, today.suspended, " · `{id}`"),
    ):
        lines = [
            f"- {_link(card.file)} · {_front(card, siblings, own)}"
            + remark.format(id=card.id, lapses=card.memory.lapses if card.memory else 0)
            for card, siblings in listing.first
        ]
        if listing.total > len(lines):
            lines.append(f"- {own.and_more.format(listing.total - len(lines))}")
        if lines:
            yield from (f"## {heading}", advice, "\n".join(lines))


def _front(card: Card, siblings: Sequence[Card], own: TodayWords) -> str:
    """One card's front can hold the back of another on the same node."""
    front, backs = card.face.front, [each.face.back or "" for each in siblings]
    if front in backs:
        return f"*{own.two_way}*"
    # A cloze's back lists its deletions, with dollars around those that were in maths.
    deletions = {piece.strip("$") for back in backs for piece in back.split(", ")} - {""}
    for deletion in sorted(deletions, key=lambda text: (-len(text), text)):
        # One or two letters are also found inside other words, where they give nothing away.
        edge = "(?<![a-zA-Z]){}(?![a-zA-Z])" if len(deletion) < 3 else "{}"
        front = re.sub(edge.format(re.escape(deletion)), "[…]", front)
    return excerpt(markdown.with_plain_brackets(_WIKILINK.sub(r"\1", front)), 90)


def _link(path: str) -> str:
    return markdown.link_to(path, PurePosixPath(path).stem)


def _problem(subject: str, what: str, remedy: str, own: TodayWords) -> str:
    what, remedy = (_ESCAPED_COMMAND.sub(r"`\1`", markdown.escaped(t)) for t in (what, remedy))
    if not own.problems:
        return callout("warning", own.problem, f"**{what}** {remedy}")
    kind, name = subject, subject.removeprefix("folder:")
    if name != subject:
        kind = "folder"
    elif subject.lower().endswith(".canvas"):
        kind = "canvas"
    headline, advice = own.problems.get(kind, own.problems[""])
    return callout("warning", headline.format(markdown.escaped(name)), advice, f"{what} {remedy}")
