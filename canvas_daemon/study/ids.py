"""Ids made from what they name, so that the same events always give the same ids."""

import hashlib
from collections.abc import Callable


def digest(*parts: object, size: int = 8) -> str:
    data = "\x1f".join(map(str, parts)).encode(errors="replace")
    return hashlib.blake2b(data, digest_size=size).hexdigest()


def unused_id(taken: Callable[[str], object], *parts: object) -> str:
    attempt = 0
    while taken(candidate := digest(*parts, attempt, size=6)):
        attempt += 1
    return candidate
