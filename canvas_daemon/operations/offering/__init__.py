"""Cards that are wanted, to review canvases in the vault."""
