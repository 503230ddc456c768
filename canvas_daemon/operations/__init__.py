"""What the commands, the API and the daemon all call."""
