"""The vault and state folder that a format wrote."""

import json
import tarfile
from datetime import datetime
from pathlib import Path

from tests.desk import Desk


def unpack(version, folder):
    with tarfile.open(Path(__file__).with_name(f"format-{version}.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    expected = json.loads((folder / "expected.json").read_text())
    desk = Desk(folder)
    desk.now = datetime.fromisoformat(expected.pop("now"))
    return desk, expected
