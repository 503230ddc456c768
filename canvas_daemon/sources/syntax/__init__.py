"""The ways to write a card in Markdown, which every source of text shares."""
