"""The HTTP API, which the daemon serves when `api.enabled` is set."""
