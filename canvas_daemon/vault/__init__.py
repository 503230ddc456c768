"""The vault on disk: finding and reading its canvases, and writing inside `Reviews/`."""
