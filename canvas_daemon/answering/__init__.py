"""Responses to facts. `answer` is the one way in."""
