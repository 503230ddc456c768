"""The long-running process: it watches the vault and wakes the pass."""
