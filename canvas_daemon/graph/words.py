"""Text as weighted pieces, and the embedding that is made by hashing them. It needs no model."""

import math
import re
import unicodedata
import zlib
from collections import Counter

DIMENSIONS = 1024
"""Graphiti's default size, so that a stock client's hybrid search runs against these vectors."""

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U000323af"
_TOKEN = re.compile(rf"([{_UNSPACED}]+)|([^\W_{_UNSPACED}]+)|([^\w\s\x00-\x7f])")
_ACCENT = re.compile("[\u0300-\u036f]")
_COMMON = frozenset(
    "a an and are as at be by do does for from how in is it of on or that the this to was what"  # noqa: SIM905
    " when where which who why with 的 了 是 在 和 什 么 什么 是什 吗".split()
)
_COMMON_WEIGHT = 0.15


def pieces(text: str) -> dict[str, float]:
    """Words with their trigrams, so that "cell" finds "cells"; in Chinese, characters and pairs."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    found: dict[str, float] = {}
    for run, word, sign in dict.fromkeys(_TOKEN.findall(unicodedata.normalize("NFC", plain))):
        if run:
            found |= dict.fromkeys(run, 0.6)
            found |= dict.fromkeys(map(str.__add__, run, run[1:]), 1.0)
        elif sign:
            if unicodedata.category(sign).startswith("S"):
                found[sign] = 1.0
        elif len(word) < 3 or word.isdigit() or word in _COMMON:
            found[word] = 1.0
        else:
            found[word] = 0.6
            padded, weight = f"<{word}>", 1 / math.sqrt(len(word))
            for start in range(len(word)):
                found.setdefault("#" + padded[start : start + 3], weight)
    return found | dict.fromkeys(_COMMON.intersection(found), _COMMON_WEIGHT)


def hashed(text: str) -> list[float]:
    # Neo4j has no cosine for a vector of zeros, so text without words still gets one piece.
    totals: Counter[int] = Counter()
    for piece, weight in (pieces(text) or {"": 1.0}).items():
        code = zlib.crc32(piece.encode(errors="replace")) * 0x9E3779B1 >> 16
        totals[code % DIMENSIONS] += round(100 * weight) * (1 if code & DIMENSIONS else -1)
    length = math.hypot(*totals.values())
    if not length:
        return hashed("")
    vector = [0.0] * DIMENSIONS
    for index, total in totals.items():
        vector[index] = round(total / length, 4)
    return vector


def coverage(asked: dict[str, float], text: str) -> float:
    """The share of the pieces asked for that `text` has, from 0 to 1."""
    found = pieces(text)
    total = sum(weight**2 for weight in asked.values())
    return sum(asked[piece] ** 2 for piece in asked.keys() & found) / total if total else 0
