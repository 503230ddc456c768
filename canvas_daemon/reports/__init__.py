"""What the commands and the API show. Reading only; times are in the learner's zone."""
