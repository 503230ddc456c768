"""Choosing the cards that preserve the most memory when a day has no room for them all."""
