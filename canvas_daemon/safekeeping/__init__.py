"""Copies of the journal: the backup and the graph, and restoring from them."""
