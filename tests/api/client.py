"""A program that talks to a desk's API over real HTTP."""

import socket

import httpx

from tests.desk import node_id


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def switch_on(desk, **settings):
    desk.configure(api={"enabled": True, "port": free_port(), **settings})


class Client(httpx.Client):
    def __init__(self, shown):
        """`shown` is what `token --json` gives."""
        super().__init__(
            base_url=shown["url"],
            headers={"Authorization": f"Bearer {shown['token']}"},
            timeout=60,
            trust_env=False,
            verify=False,  # There is no TLS, and loading certificates is slow.
        )

    def complete(self, name, score, key=None, **fields):
        body = {"node_id": node_id(name), "user_score": score, "response_time_ms": 3000, **fields}
        headers = {"Idempotency-Key": key} if key else {}
        return self.post("/api/review/complete", json=body, headers=headers)

    def read(self, route, **query):
        response = self.get(f"/api/review/{route}", params=query)
        assert response.status_code == 200, response.text
        return response.json()
