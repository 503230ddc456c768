"""Plans one real day."""

from collections.abc import Sequence

import numpy as np

from canvas_daemon.locales import Message, msg
from canvas_daemon.planner.prediction import Policy, Predictor, RatedCards, fixed_policies
from canvas_daemon.planner.q_learning import QPolicy, shared_features
from canvas_daemon.planner.selection import Limit, fill, ranked, with_reserved_places
from canvas_daemon.planner.stored_policy import fingerprint, read_policy
from canvas_daemon.planner.values import Candidate, Learner, Plan, expected_seconds


def plan_day(
    candidates: Sequence[Candidate],
    learner: Learner,
    *,
    max_cards: int,
    seconds: float | None,
    policy: str,
    trained: bytes | None,
    seed: int,
) -> Plan:
    """Chooses at most `max_cards`, taking `seconds` to within half a card.

    The first place always goes to the card that is most overdue. So if the learner answers what is
    offered, a card with n others at least as overdue is offered within n + 1 plans, by any policy.
    """
    predictor = Predictor(learner)
    name, chooser, warning = _resolve(policy, trained, predictor, seed)

    # None becomes NaN.
    stability = np.array([card.stability for card in candidates], dtype=np.float64)
    difficulty = np.array([card.difficulty for card in candidates], dtype=np.float64)
    elapsed = np.array([max(card.elapsed_days, 0) for card in candidates], dtype=np.int64)
    overdue = np.array([card.overdue_days for card in candidates], dtype=np.int64)
    is_unrated = np.isnan(stability + difficulty)
    rated, unrated = np.flatnonzero(~is_unrated), np.flatnonzero(is_unrated)
    cards = RatedCards(stability[rated], difficulty[rated], elapsed[rated], overdue[rated], rated)

    costs = np.full(len(candidates), expected_seconds(Candidate(None, None, 0, 0), learner))
    costs[rated] = predictor.seconds(cards)
    order = with_reserved_places(rated[ranked(chooser(cards))], overdue, unrated)
    chosen = fill(order, costs, Limit(max_cards, seconds))
    return Plan(tuple(chosen), float(costs[chosen].sum()), name, warning)


def _resolve(
    policy: str, trained: bytes | None, predictor: Predictor, seed: int
) -> tuple[str, Policy, Message | None]:
    fixed = fixed_policies(predictor, seed)
    if policy not in ("auto", "q_learning"):
        return policy, fixed[policy], None
    stored = read_policy(trained)
    if stored is None:
        problem = (
            msg("is missing") if trained is None else msg("is damaged or from another version")
        )
    elif stored.learner != fingerprint(predictor.learner):
        problem = msg("dates from before your weights or settings changed")
    elif "q_learning" in (policy, stored.winner):
        return "q_learning", QPolicy(predictor, shared_features, np.array(stored.weights)), None
    else:
        return "greedy", fixed["greedy"], None
    warning = msg(
        "The planner's trained policy {problem}, so the greedy policy chose the cards. "
        "`canvas-daemon planner train` makes a new one.",
        problem=problem,
    )
    return "greedy", fixed["greedy"], warning
