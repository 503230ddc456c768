"""What the learner reads in `Reviews/`: Today, the memory maps and Start here."""
