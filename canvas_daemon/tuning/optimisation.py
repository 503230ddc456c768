"""What came of one run of the optimiser. The daemon reads this, so it does without numpy."""

from typing import Literal, TypeAlias

from msgspec import Struct

from canvas_daemon.locales.message import msg
from canvas_daemon.locales.words import words_in

Decision: TypeAlias = Literal["adopted", "no_better", "too_few", "failed", "overtaken", "undone"]
"""`overtaken`: the weights or the imports changed meanwhile. `undone`: held back by an undo."""

_EXPLANATIONS = {
    "adopted": msg(
        "**New FSRS weights were adopted.** The weights decide when each card comes back. "
        "These were fitted to your earlier reviews, and predicted your latest {held_out:,} "
        "reviews better than the old ones did (error {after:.4f}, down from {before:.4f}). "
        "No card was reset. To go back, run `canvas-daemon optimize --undo`."
    ),
    "no_better": msg(
        "**Your FSRS weights were kept.** The weights decide when each card comes back. "
        "Newly fitted ones predicted your latest {held_out:,} reviews no better (error "
        "{after:.4f}, against {before:.4f} now)."
    ),
    "too_few": msg(
        "**Your FSRS weights were kept.** Fitting new ones takes {needed:,} reviews of "
        "cards learned on an earlier day, and you have {reviews:,} so far."
    ),
    "failed": msg(
        "**Your FSRS weights were kept.** No new ones could be fitted to these reviews. "
        "That usually changes as more come in."
    ),
    "overtaken": msg(
        "**The current FSRS weights were kept.** They, or your imported reviews, changed "
        "while this fit ran. To fit again, run `canvas-daemon optimize`."
    ),
    "undone": msg(
        "**Your FSRS weights were kept, because you undid the last change.** Newly fitted "
        "ones predicted your latest {held_out:,} reviews better (error {after:.4f}, "
        "against {before:.4f} now). To use them, run `canvas-daemon optimize`."
    ),
}


class Optimisation(Struct, frozen=True):
    verdict: Decision
    weights: tuple[float, ...]
    """The weights to use from now on: new if adopted, else the current ones."""
    reviews: int
    """Those that came a day or more after the card's review before."""
    needed: int
    held_out: int = 0
    current_loss: float | None = None
    fitted_loss: float | None = None


def explain_optimisation(optimisation: Optimisation, language: str) -> str:
    explanation = _EXPLANATIONS[optimisation.verdict].given(
        reviews=optimisation.reviews,
        needed=optimisation.needed,
        held_out=optimisation.held_out,
        before=optimisation.current_loss,
        after=optimisation.fitted_loss,
    )
    return words_in(language).render(explanation)
