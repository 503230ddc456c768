"""Ids made from what they name, so that the same events always give the same ids."""

import hashlib
from collections.abc import Callable
from itertools import count


def digest(*parts: object, size: int = 8) -> str:
    data = "\x1f".join(map(str, parts)).encode(errors="replace")
    return hashlib.blake2b(data, digest_size=size).hexdigest()


def unused_id(taken: Callable[[str], object], *parts: object) -> str:
    candidates = (digest(*parts, attempt, size=6) for attempt in count())
    return next(candidate for candidate in candidates if not taken(candidate))
