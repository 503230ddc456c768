"""The note that a review canvas shows beside each answer: one heading per offer."""

from collections.abc import Sequence

from canvas_daemon.formats import markdown
from canvas_daemon.formats.canvas.sizing import height_for
from canvas_daemon.formats.quoting import callout, contained, quoted
from canvas_daemon.locales.message import msg
from canvas_daemon.locales.words import Words, words_in
from canvas_daemon.study.cards import Card
from canvas_daemon.study.facts import Assessment, Review, Verdict
from canvas_daemon.study.ratings import Rating
from canvas_daemon.surfaces.canvas.style import Style
from canvas_daemon.surfaces.surface import Outcome

_CALLOUTS = {
    Rating.AGAIN: "failure",
    Rating.HARD: "warning",
    Rating.GOOD: "success",
    Rating.EASY: "success",
}
_FAULTS = {
    "no_answer": msg("That does not answer the question."),
    "copied_question": msg("That repeats the question."),
    "guesses": msg("That is a list of guesses."),
    "negation": msg("Negated: {phrase}"),
    "opposite": msg("The opposite: {phrase}"),
    "number": msg("Wrong number: {phrase}"),
    "unit": msg("Wrong unit: {phrase}"),
    "formula": msg("Wrong formula: {phrase}"),
    "swapped": msg("The wrong way round: {phrase}"),
}
_MOST_MISSING = 6
_HEIGHT_WITHOUT_BACK = 300


def heading(number: int, words: Words) -> str:
    # Translators: published canvases link to this heading. Once released, it must never change.
    return words.gettext("Card {number}", number=number)


def shown_back(card: Card) -> str | None:
    if card.face.note:
        # Embedded, not copied, so that the note's relative links and images still work.
        return markdown.link_to(card.face.note, embed=True)
    return card.back and contained(card.back)


def feedback_height(card: Card, width: int) -> int:
    return _HEIGHT_WITHOUT_BACK + height_for(quoted(card.back or ""), width)


def feedback_note(outcomes: Sequence[Outcome], heading_language: str, style: Style) -> str:
    return "\n".join(
        f"#### {heading(number, words_in(heading_language))}\n\n{_section(outcome, style)}\n"
        for number, outcome in enumerate(outcomes, start=1)
    )


def _section(outcome: Outcome, style: Style) -> str:
    card, review, answer = outcome
    words = style.words
    not_answered = words.gettext("Your result appears here once you answer.")
    if card is None:
        return f"*{not_answered}*"
    if card.suspended and not card.face.suspended and not review:
        remedy = words.gettext(
            "To bring it back, take the cyan off, or rate the card on its own canvas."
        )
        return callout("note", words.gettext("Suspended"), remedy)
    assessment = answer.assessment if answer else None
    remarks = _remarks(assessment, words) if assessment else []
    if answer and answer.is_typed_over:
        remarks.append(words.gettext("The back was showing, so your first answer stands."))
    if review:
        result = _rated(card, review, assessment, remarks, words)
    elif assessment and not assessment.sure:
        ask = words.gettext("The grader is unsure. Compare with the back, and colour your answer.")
        result = callout("question", words.gettext("Not sure"), "\n".join([ask, *remarks]))
    elif assessment:
        result = callout("note", words.gettext("Not counted"), "\n".join(remarks))
    elif answer and answer.text and not markdown.has_words(card.back or ""):
        result = callout(
            "question", words.gettext("Your turn to judge"), _why_ungraded(card, words)
        )
    else:
        return f"*{not_answered}*"
    back = shown_back(card)
    key = " ".join(f"{style.swatch(r)}\u00a0{words.rating(r)}" for r in style.colours)
    paragraphs = [result]
    if back:
        paragraphs.append("**" + words.pgettext("of a card", "Back") + f"**\n{quoted(back)}")
    if review and card.memory:
        due = f"**{words.date(card.memory.due)}**"
        paragraphs.append(words.gettext("Next review: {date}", date=due))
    if not review:
        paragraphs.append(key)
    elif review.verdict.basis == "grader":
        paragraphs.append(words.gettext("To overrule, colour your answer: {colours}", colours=key))
    return "\n\n".join(filter(None, paragraphs))


def _why_ungraded(card: Card, words: Words) -> str:
    if card.back:
        return words.gettext(
            "The back is a picture, so compare for yourself and colour your answer."
        )
    return words.gettext(
        "This card has no back to grade against, so colour your answer. Rated Good or "
        "Easy, it becomes the back."
    )


def _rated(
    card: Card, review: Review, assessment: Assessment | None, remarks: list[str], words: Words
) -> str:
    if review.verdict.basis == "grader":
        if assessment and not assessment.sure:
            capped = words.gettext("The grader is unsure, so it gives no more than Hard.")
            unsure = words.gettext("The grader is unsure. Compare with the back.")
            remarks = [capped if review.rating == Rating.HARD else unsure, *remarks]
    else:
        under = review.overruled
        if review.verdict.basis == "api":
            remarks = []  # They are about text that did not count.
        if under and under.basis == "grader" and under.rating != review.rating:
            remarks = [words.gettext("The grader said {verdict}.", verdict=_verdict(under, words))]
        if not card.face.back and review.answer and review.answer == card.approved_answer:
            remarks = [words.gettext("Your answer is now this card's back.")]
    return callout(_CALLOUTS[review.rating], _verdict(review.verdict, words), "\n".join(remarks))


def _verdict(verdict: Verdict, words: Words) -> str:
    basis = words.gettext("your colour") if verdict.score is None else f"{verdict.score}/100"
    return f"{words.rating(verdict.rating)} · {basis}"


def _remarks(assessment: Assessment, words: Words) -> list[str]:
    remarks = [
        words.render(_FAULTS.get(kind, msg("Wrong: {phrase}")).given(phrase=_phrase(text)))
        for kind, text in assessment.faults
    ]
    if assessment.missing:
        comma = words.pgettext("between phrases", "; ")
        phrases = comma.join(map(_phrase, assessment.missing[:_MOST_MISSING]))
        remarks.append(words.gettext("Missing: {phrases}", phrases=phrases))
    if assessment.fallback:
        message = assessment.fallback_message
        cause = markdown.escaped(words.render(message) if message else assessment.fallback)
        remarks.append(
            words.gettext(
                "The built-in grader stood in for the one you chose: {cause}", cause=cause
            )
        )
    return remarks


def _phrase(text: str) -> str:
    """Plain text, except that maths still renders."""
    text, pieces, start = " ".join(text.split()), [], 0
    for span in markdown.verbatim_spans(text):
        if span.kind == "maths":
            maths = text[span.start : span.end].strip("$ ")
            pieces += [markdown.escaped(text[start : span.start]), f"${maths}$"]
            start = span.end
    return " ".join(filter(None, [*pieces, markdown.escaped(text[start:])]))
