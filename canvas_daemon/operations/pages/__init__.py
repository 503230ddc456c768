"""Today's page and the memory maps."""
