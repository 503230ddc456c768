"""The backup, rebuilding a journal, and which machine serves a vault."""
