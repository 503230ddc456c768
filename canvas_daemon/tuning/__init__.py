"""From a review log to a simulator config, personal FSRS weights and a forecast."""
