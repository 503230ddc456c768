"""Spaced repetition that lives in Obsidian canvases."""
