"""Files that changed, to cards, reviews and graded answers."""
