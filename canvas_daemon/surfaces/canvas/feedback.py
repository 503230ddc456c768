"""The note that a review canvas shows beside each answer: one heading per offer."""

from collections.abc import Sequence
from typing import NamedTuple

from canvas_daemon.formats import markdown
from canvas_daemon.formats.canvas.sizing import height_for
from canvas_daemon.formats.quoting import callout, contained, quoted
from canvas_daemon.study.cards import Card
from canvas_daemon.study.facts import Answer, Marking, Review, Verdict
from canvas_daemon.study.ratings import Rating
from canvas_daemon.surfaces.canvas.style import Style
from canvas_daemon.surfaces.words import WORDS, Words

_CALLOUTS = {
    Rating.AGAIN: "failure",
    Rating.HARD: "warning",
    Rating.GOOD: "success",
    Rating.EASY: "success",
}
_MOST_MISSING = 6
_HEIGHT_WITHOUT_BACK = 300


class Outcome(NamedTuple):
    card: Card | None
    review: Review | None = None
    answer: Answer | None = None


def heading(number: int, words: Words) -> str:
    return words.card_heading.format(number)


def shown_back(card: Card) -> str | None:
    if card.face.note:
        # Embedded, not copied, so that the note's relative links and images still work.
        return markdown.link_to(card.face.note, embed=True)
    return card.back and contained(card.back)


def feedback_height(card: Card, width: int) -> int:
    return _HEIGHT_WITHOUT_BACK + height_for(quoted(card.back or ""), width)


def feedback_note(outcomes: Sequence[Outcome], heading_language: str, style: Style) -> str:
    return "\n".join(
        f"#### {heading(number, WORDS[heading_language])}\n\n{_section(outcome, style)}\n"
        for number, outcome in enumerate(outcomes, start=1)
    )


def _section(outcome: Outcome, style: Style) -> str:
    card, review, answer = outcome
    words = style.words
    if card is None:
        return f"*{words.not_answered}*"
    if card.suspended and not card.face.suspended and not review:
        return callout("note", words.suspended_title, words.suspended)
    marking = answer.marking if answer else None
    remarks = _remarks(marking, words) if marking else []
    if review:
        result = _rated(card, review, marking, remarks, words)
    elif marking and not marking.sure:
        result = callout("question", words.unsure_title, "\n".join([words.ask_colour, *remarks]))
    elif marking:
        result = callout("note", words.taken_back, "\n".join(remarks))
    elif answer and answer.text and not card.back:
        result = callout("question", words.no_back_title, words.no_back_to_grade)
    elif answer and answer.text and not markdown.has_words(card.back or ""):
        result = callout("question", words.no_back_title, words.only_a_picture)
    else:
        return f"*{words.not_answered}*"
    back = shown_back(card)
    key = " ".join(f"{style.swatch(r)}\u00a0{words.rating(r)}" for r in style.colours)
    due = card.memory.due if review and card.memory else None
    paragraphs = [
        result,
        back and f"**{words.back}**\n{quoted(back)}",
        words.next_review.format(f"**{words.date(due)}**") if due else "",
        words.overrule.format(key) if review and review.verdict.basis == "grader" else "",
        "" if review else key,
    ]
    return "\n\n".join(filter(None, paragraphs))


def _rated(
    card: Card, review: Review, marking: Marking | None, remarks: list[str], words: Words
) -> str:
    if review.verdict.basis == "grader":
        if marking and not marking.sure:
            capped = review.rating == Rating.HARD
            remarks = [words.unsure_capped if capped else words.unsure, *remarks]
    else:
        under = review.overruled
        if under and under.basis == "grader" and under.rating != review.rating:
            remarks = [words.overruled.format(_verdict(under, words))]
        if not card.face.back and review.answer and review.answer == card.approved_answer:
            remarks = [words.kept_as_back]
    return callout(_CALLOUTS[review.rating], _verdict(review.verdict, words), "\n".join(remarks))


def _verdict(verdict: Verdict, words: Words) -> str:
    basis = words.by_colour if verdict.score is None else f"{verdict.score}/100"
    return f"{words.rating(verdict.rating)} · {basis}"


def _remarks(marking: Marking, words: Words) -> list[str]:
    remarks = [
        words.faults.get(kind, words.faults[""]).format(_phrase(text))
        for kind, text in marking.faults
    ]
    if marking.missing:
        phrases = map(_phrase, marking.missing[:_MOST_MISSING])
        remarks.append(words.missing.format(words.comma.join(phrases)))
    if marking.fallback:
        remarks.append(words.fell_back.format(markdown.escaped(marking.fallback)))
    return remarks


def _phrase(text: str) -> str:
    """Plain text, except that maths still renders."""
    text, pieces, start = " ".join(text.split()), [], 0
    for span in markdown.verbatim_spans(text):
        if span.lastgroup in ("inline", "display"):
            pieces += [markdown.escaped(text[start : span.start()]), f"${span[0].strip('$ ')}$"]
            start = span.end()
    return " ".join(filter(None, [*pieces, markdown.escaped(text[start:])]))
