"""The JSON Canvas format, as Obsidian and its plugins really write it."""
