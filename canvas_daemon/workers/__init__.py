"""Child processes for heavy work, and the jobs that a pass hands to them."""
