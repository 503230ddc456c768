"""Review logs, to a personal simulator config and FSRS weights."""
