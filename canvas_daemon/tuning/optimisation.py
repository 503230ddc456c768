"""What came of one run of the optimiser. The daemon reads this, so it does without numpy."""

from typing import Literal, TypeAlias

from msgspec import Struct

from canvas_daemon.tuning.refusals import Language
from canvas_daemon.tuning.wording import WORDING

Verdict: TypeAlias = Literal["adopted", "no_better", "too_few", "failed", "overtaken", "undone"]
"""`overtaken`: the weights or the imports changed meanwhile. `undone`: held back by an undo."""


class Optimisation(Struct, frozen=True):
    verdict: Verdict
    weights: tuple[float, ...]
    """The weights to use from now on: new if adopted, else the current ones."""
    reviews: int
    """Those that came a day or more after the card's review before."""
    needed: int
    held_out: int = 0
    current_loss: float | None = None
    fitted_loss: float | None = None


def explain_optimisation(optimisation: Optimisation, language: Language) -> str:
    return WORDING[language][optimisation.verdict].format(
        reviews=optimisation.reviews,
        needed=optimisation.needed,
        held_out=optimisation.held_out,
        before=optimisation.current_loss,
        after=optimisation.fitted_loss,
    )
