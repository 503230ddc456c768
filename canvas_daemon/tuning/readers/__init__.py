"""One reader per format of review log. `detection.read_log` picks among them."""
