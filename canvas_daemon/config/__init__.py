"""Settings: what they are (`schema`) and how config.yaml becomes them (`loading`)."""
