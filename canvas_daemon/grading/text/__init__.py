"""Reading a card as terms, so that two spellings of one thing compare equal."""
