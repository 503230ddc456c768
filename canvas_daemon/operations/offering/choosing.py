"""Which cards a firing offers: what the triggers want, within the day's limits."""

from collections.abc import Sequence
from typing import NamedTuple

from canvas_daemon.errors import ProblemError
from canvas_daemon.operations.learner import as_candidate, learner_of, seconds_for
from canvas_daemon.operations.offering.planning import trained_policy
from canvas_daemon.operations.offering.timetable import Firing
from canvas_daemon.operations.setup import Setup
from canvas_daemon.operations.workspace import Workspace
from canvas_daemon.study.cards import Card
from canvas_daemon.study.days import Day
from canvas_daemon.study.facts import Offer
from canvas_daemon.study.limits import Allowance, allowance, in_order_of_claim, one_per_node
from canvas_daemon.study.neighbours import LATELY_DAYS, missed_lately, with_neighbours
from canvas_daemon.study.triggers import ADAPTIVE, CRAM, Want, is_standing, wanted


class Choice(NamedTuple):
    wants: list[Want]
    waiting: int
    was_full: bool
    graph_unavailable: bool = False
    planner_warning: str | None = None


def offerable(workspace: Workspace, firing: Firing) -> list[Want]:
    """What the triggers want, less what is on offer already and all but one of any siblings."""
    triggers, calendar = workspace.config.triggers, workspace.calendar
    wants = wanted(_available(workspace, firing), triggers, calendar, firing.day, firing.before)
    return one_per_node(wants, _offered_cards(workspace, firing))


def _available(workspace: Workspace, firing: Firing) -> list[Card]:
    journal, calendar = workspace.journal, workspace.calendar
    today = calendar.day(firing.now)
    taken = {answer.card for answer in journal.answers.pending()}
    for day in range(today, firing.day + 1):
        for published in journal.offers.published_for(day):
            cards = {offer.card for offer in published.offers}
            if day == firing.day and is_standing(published, today, calendar):
                taken |= cards
            elif day < firing.day and published.trigger != CRAM:
                taken |= cards - {review.card for review in journal.reviews.answering(published)}
    return [card for card in journal.cards.active() if not card.suspended and card.id not in taken]


def _offers(workspace: Workspace, firing: Firing) -> list[Offer]:
    """Those that count against the day's limits."""
    published = workspace.journal.offers.published_for(firing.day)
    return [offer for each in published if each.trigger != CRAM for offer in each.offers]


def _offered_cards(workspace: Workspace, firing: Firing) -> list[Card]:
    return workspace.journal.cards.many(offer.card for offer in _offers(workspace, firing))


def choose_simply(workspace: Workspace, firing: Firing, wants: Sequence[Want]) -> Choice:
    """Most urgent first. It needs no worker, so it also stands in when one fails."""
    allowed, seconds_left = _allowed(workspace, firing, wants)
    chosen = allowed.candidates[: allowed.room]
    if seconds_left is not None:
        for index, cost in enumerate(seconds_for(workspace, chosen, firing.day)):
            if (seconds_left := seconds_left - cost) < 0:
                chosen = chosen[:index]
                break
    offered = allowed.again + chosen
    return Choice(
        offered, len(wants) - len(offered), was_full=len(chosen) < len(allowed.candidates)
    )


def misses_to_explore(workspace: Workspace, firing: Firing) -> dict[str, Day]:
    adaptive, calendar = workspace.config.triggers.trigger_4, workspace.calendar
    if not adaptive.enabled or adaptive.algorithm != "graphrag":
        return {}
    reviews = workspace.journal.reviews.since(calendar.start(firing.day - LATELY_DAYS))
    return missed_lately(((r.card, calendar.day(r.at), r.rating) for r in reviews), firing.day)


def choose_fully(workspace: Workspace, firing: Firing) -> Choice:
    """With the planner and the graph, both too heavy for the daemon's own process."""
    wants = offerable(workspace, firing)
    choice = choose_simply(workspace, firing, wants)
    if choice.was_full:
        choice = _planned(workspace, firing, wants)
    if missed := misses_to_explore(workspace, firing):
        try:
            return _with_neighbours(workspace, firing, choice, wants, missed)
        except ProblemError:
            return choice._replace(graph_unavailable=True)
    return choice


def choose_in_worker(setup: Setup, firing: Firing) -> Choice:
    with Workspace(setup) as workspace:
        return choose_fully(workspace, firing)


def _allowed(
    workspace: Workspace, firing: Firing, wants: Sequence[Want]
) -> tuple[Allowance, float | None]:
    """Also the seconds that are left, if the day is limited in minutes."""
    limits = workspace.config.limits
    allowed = allowance(wants, _offers(workspace, firing), limits)
    if limits.minutes_per_day is None:
        return allowed, None
    counted = [Want(card, ADAPTIVE, firing.day) for card in _offered_cards(workspace, firing)]
    return allowed, limits.minutes_per_day * 60 - sum(seconds_for(workspace, counted, firing.day))


def _planned(workspace: Workspace, firing: Firing, wants: Sequence[Want]) -> Choice:
    from canvas_daemon.planner.day import plan_day  # Loads numpy.

    allowed, seconds = _allowed(workspace, firing, wants)
    learner, trained, day = learner_of(workspace), trained_policy(workspace), firing.day
    offered, room, warning = list(allowed.again), allowed.room, None
    for group in in_order_of_claim(allowed.candidates, day):
        if group and room and (seconds is None or seconds > 0):
            plan = plan_day(
                [as_candidate(want.card, day, want.due) for want in group],
                learner,
                max_cards=room,
                seconds=seconds,
                policy=workspace.config.planner.policy,
                trained=trained,
                seed=day,
            )
            offered += [group[index] for index in plan.chosen]
            room, warning = room - len(plan.chosen), plan.warning
            seconds = None if seconds is None else seconds - plan.seconds
            if len(plan.chosen) < len(group):
                break
    return Choice(offered, len(wants) - len(offered), was_full=True, planner_warning=warning)


def _with_neighbours(
    workspace: Workspace,
    firing: Firing,
    choice: Choice,
    wants: Sequence[Want],
    missed: dict[str, Day],
) -> Choice:
    from canvas_daemon.operations.background import graph_tasks  # Loads Graphiti.

    target, scheduler = workspace.graph_target, workspace.scheduler
    graph_tasks.sync(target, workspace.setup.state.journal, workspace.calendar)
    found = graph_tasks.neighbours(target, list(missed))
    put_off = {want.card.id for want in wants} - {want.card.id for want in choice.wants}
    cards = {card.id: card for card in _available(workspace, firing) if card.id not in put_off}
    misses = {card.id: card for card in workspace.journal.cards.many(missed)}
    around = [(cards[n.card], misses[n.of], n.relation) for n in found if n.card in cards]

    def recall(card: Card) -> float:
        return scheduler.recall(card.memory, firing.day) if card.memory else 0.0

    widened = with_neighbours(choice.wants, around, missed, recall, firing.day)
    due, extra = widened[: len(choice.wants)], widened[len(choice.wants) :]
    if not choice.was_full:
        # Extras go last, so the limits cut them before any card that is due.
        alone = one_per_node(widened, _offered_cards(workspace, firing))
        extra = [want for want in extra if want in alone]
        fitting = {want.card.id for want in choose_simply(workspace, firing, due + extra).wants}
        if fitting.issuperset(want.card.id for want in due):
            due += [want for want in extra if want.card.id in fitting]
    return choice._replace(wants=due)
