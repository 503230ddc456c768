"""What the learner sees in `Reviews/`: values in, canvases and Markdown out."""
