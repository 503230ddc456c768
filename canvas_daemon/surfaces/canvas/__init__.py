"""Review canvases as a surface, with the notes that give their feedback."""
