"""Cards that are wanted, to offers on every surface."""
