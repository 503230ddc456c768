"""Settings: what they are (`schema`) and how config.yaml becomes them (`loading`)."""

from canvas_daemon.config.schema import Config

__all__ = ["Config"]
