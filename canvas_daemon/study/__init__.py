"""The pure core: cards, facts, ratings, FSRS and triggers. No file, clock or global generator."""
