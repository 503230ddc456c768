"""Typed answers to scores. `graders.grade` is the way in."""
