"""A simulated learner who takes Anki's same-day steps, to compare with fsrs-rs as Anki runs it."""

import numpy as np

from canvas_daemon.tuning.memory_model import AGAIN, EASY, GOOD, SimulatedLearner, Traces

# Even a card that keeps failing is put away for the day, as in fsrs-rs.
MOST_STEPS = 5
STEP_RATINGS = np.tile(np.arange(1, 5), 3)


class SteppingLearner(SimulatedLearner):
    """The step counts are the passes in a row that a new or a missed card needs."""

    def __init__(self, model, config, learning_steps=0, relearning_steps=0):
        super().__init__(model, config)
        self.learning_steps, self.relearning_steps = learning_steps, relearning_steps
        learning, _, relearning = map(np.array, config.state_rating_costs)
        self.learning = step_bounds(config.learning_step_transitions), learning
        self.relearning = step_bounds(config.relearning_step_transitions), relearning

    def learn(self, count, rng):
        outcome = super().learn(count, rng)
        if self.learning_steps:
            ratings = outcome.ratings
            owed = np.where(ratings == EASY, 0, self.learning_steps - (ratings == GOOD))
            self.repeat(outcome, owed, *self.learning, rng)
        return outcome

    def review(self, memory, elapsed, rng):
        outcome = super().review(memory, elapsed, rng)
        if self.relearning_steps:
            owed = np.where(outcome.ratings == AGAIN, self.relearning_steps, 0)
            self.repeat(outcome, owed, *self.relearning, rng)
        return outcome

    def repeat(self, outcome, owed, bounds, costs, rng):
        """Adds same-day steps to `outcome` until each card has passed `owed` times in a row."""
        stability, difficulty = outcome.memory
        cards = owed.nonzero()[0]
        ratings, left = outcome.ratings[cards], owed[cards]
        for _ in range(MOST_STEPS):
            if not len(cards):
                return
            ratings = STEP_RATINGS[bounds.searchsorted(ratings + rng.random(len(cards)), "right")]
            before = Traces(stability[cards], difficulty[cards])
            stability[cards], difficulty[cards] = self.model.step(before, ratings)
            outcome.seconds[cards] += costs[ratings - AGAIN]
            left = np.where(ratings == AGAIN, owed[cards], left - (ratings == GOOD))
            going = ((left > 0) & (ratings < EASY)).nonzero()[0]
            cards, ratings, left = cards[going], ratings[going], left[going]


def step_bounds(transitions):
    """The row for rating r is laid on the range r to r + 1, so that one search serves all rows."""
    totals = np.cumsum(transitions, axis=1)
    return (np.arange(AGAIN, EASY)[:, None] + totals / totals[:, -1:]).ravel()[:-1]
