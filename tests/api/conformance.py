"""schemathesis against the live daemon. Too slow for every run: `make test-api`."""

import os
import subprocess
import sys
from pathlib import Path

from tests.api.client import Client, switch_on
from tests.daemon.running import NAMES, running, save
from tests.desk import node_id
from tests.live import COMMAND, use_real_time

# Made-up ids alone would only ever meet 404.
SETTINGS = """
[dictionaries.cards]
values = {ids}

[parameters]
"path.node_id" = {{ dictionary = "cards", probability = 0.7 }}
"body.node_id" = {{ dictionary = "cards", probability = 0.7 }}
"""


def test_the_api_keeps_to_its_schema_and_never_fails(desk, tmp_path):
    use_real_time(desk)
    switch_on(desk)
    save(desk)
    (tmp_path / "schemathesis.toml").write_text(SETTINGS.format(ids=list(map(node_id, NAMES))))
    with running(desk, COMMAND) as daemon, Client(desk.json("token")) as api:
        command = [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            str(api.base_url.join("/openapi.json")),
            f"--header=Authorization: {api.headers['Authorization']}",
            "--checks=all",
            "--seed=1",
            "--max-examples=100",
            "--request-timeout=60",
            "--no-color",
        ]
        direct = os.environ | {"no_proxy": "127.0.0.1"}
        assert subprocess.run(command, cwd=tmp_path, env=direct).returncode == 0
        assert "Error" not in daemon.log
    assert desk.history()
