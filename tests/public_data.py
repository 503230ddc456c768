"""Public data sets, which live outside the repository. Tests that need one skip without it."""

import os
from pathlib import Path

import pytest

ROOT = Path(os.environ.get("CANVAS_DAEMON_DATA", Path(__file__).parents[2] / "shared" / "data"))


def public_data(*parts):
    path = ROOT.joinpath(*parts)
    if not path.exists():
        pytest.skip(f"{path} is absent; set CANVAS_DAEMON_DATA")
    return path
