"""The journal: append-only facts in SQLite, and the tables derived from them."""
