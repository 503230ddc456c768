"""Files that have changed, to cards and responses."""
