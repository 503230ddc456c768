"""One vault on this machine: its settings, its state folder, and the lock on its journal."""
