"""Text as weighted pieces, and the embedding that is made by hashing them. It needs no model."""

import math
import re
import unicodedata
import zlib
from functools import lru_cache

import numpy as np

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U000323af"
_TOKEN = re.compile(rf"([{_UNSPACED}]+)|([^\W_{_UNSPACED}]+)|([^\w\s\x00-\x7f])")
_ACCENT = re.compile("[\u0300-\u036f]")
_COMMON = frozenset(
    "a an and are as at be by do does for from how in is it of on or that the this to was what"  # noqa: SIM905
    " when where which who why with 的 了 是 在 和 什 么 什么 是什 吗".split()
)
_COMMON_WEIGHT = 0.15
_SIGN_BIT = 1 << 15
_STIR = 0x9E3779B1  # Similar pieces have similar CRCs until they are multiplied.


def pieces(text: str) -> dict[str, float]:
    """Words with their trigrams, so that "cell" finds "cells"; in Chinese, characters and pairs."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    found: dict[str, float] = {}
    for token in _TOKEN.findall(unicodedata.normalize("NFC", plain)):
        found |= _pieces_of_token(*token)
    return found | dict.fromkeys(_COMMON.intersection(found), _COMMON_WEIGHT)


@lru_cache(maxsize=1 << 14)
def _pieces_of_token(run: str, word: str, sign: str) -> dict[str, float]:
    if run:
        return dict.fromkeys(run, 0.6) | dict.fromkeys(map(str.__add__, run, run[1:]), 1.0)
    if sign:
        return {sign: 1.0} if unicodedata.category(sign).startswith("S") else {}
    if len(word) < 3 or word.isdigit() or word in _COMMON:
        return {word: 1.0}
    trigrams = ("#" + f"<{word}>"[start : start + 3] for start in range(len(word)))
    return {word: 0.6} | dict.fromkeys(trigrams, 1 / math.sqrt(len(word)))


def hashed(text: str, dimensions: int) -> list[float]:
    """Each piece adds its weight to one dimension, or takes it away, as its hash decides."""
    found = pieces(text)
    codes = np.fromiter(map(zlib.crc32, map(str.encode, found)), np.uint64) * _STIR >> 16
    weights = np.fromiter(found.values(), float) * np.where(codes & _SIGN_BIT, 1, -1)
    vector = np.bincount((codes % dimensions).astype(int), weights, dimensions)
    if not (length := math.sqrt(vector @ vector)):
        return [1.0] + [0.0] * (dimensions - 1)  # Neo4j has no cosine for a vector of zeros.
    rounded: list[float] = (vector / length).round(4).tolist()
    return rounded


def coverage(asked: dict[str, float], text: str) -> float:
    """The share of the pieces asked for that `text` has, from 0 to 1."""
    found = pieces(text)
    total = sum(weight**2 for weight in asked.values())
    return sum(asked[piece] ** 2 for piece in asked.keys() & found) / total if total else 0
