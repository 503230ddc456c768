"""Study canvases as a source."""
