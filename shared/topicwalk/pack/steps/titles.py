"""Numbering the titles of tables that are read in batches."""

from collections.abc import Iterable

import numpy as np

from topicwalk.jit import leaf
from topicwalk.strings import Strings
from topicwalk.text.index import Numbering
from topicwalk.text.tokens import mix


@leaf
def _hash(data: np.ndarray, offsets: np.ndarray, keys: np.ndarray) -> None:
    for title in range(len(keys)):
        key = np.uint64(0xCBF29CE484222325)
        for at in range(offsets[title], offsets[title + 1]):
            key = (key ^ np.uint64(data[np.uint64(at)])) * np.uint64(0x9E3779B97F4A7C15)
            key ^= key >> np.uint64(31)
        keys[title] = mix(key)


def _keys(titles: Strings) -> np.ndarray:
    keys = np.empty(len(titles), np.uint64)
    _hash(titles.data, titles.offsets, keys)
    return keys


class Titles:
    """Gives each distinct title the next id. The empty title has none: it is -1."""

    def __init__(self) -> None:
        self._numbering = Numbering()
        self._numbering.add(_keys(Strings.from_list([""])))
        self._parts: list[Strings] = []

    def __len__(self) -> int:
        return len(self._numbering) - 1

    def add(self, titles: Strings) -> np.ndarray:
        before = len(self)
        ids = self._numbering.add(_keys(titles)) - 1
        highest = np.maximum.accumulate(np.maximum(ids, before - 1))
        self._parts.append(titles.take(np.flatnonzero(np.diff(highest, prepend=before - 1))))
        return ids

    def find(self, titles: Strings) -> np.ndarray:
        return np.maximum(self._numbering.find(_keys(titles)) - 1, -1)

    def strings(self) -> Strings:
        self._parts = [Strings.concatenate(self._parts)]
        return self._parts[0]


def joined(parts: Iterable[np.ndarray], dtype: type = np.int32) -> np.ndarray:
    return np.concatenate([np.empty(0, dtype), *parts], dtype=dtype, casting="unsafe")


def renumbering(keep: np.ndarray) -> np.ndarray:
    """The new id of each old one, or -1. One more item at the end turns -1 into -1."""
    return np.append(np.where(keep, np.cumsum(keep) - 1, -1), -1).astype(np.int32)
