"""File formats, as Obsidian reads and writes them. They know nothing of cards."""
