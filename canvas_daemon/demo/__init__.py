"""The demo: a simulated learner in a copy of the sample vault."""
