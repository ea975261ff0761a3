"""A hash table that numbers 64-bit keys in the order in which they first came."""

from typing import NamedTuple

import numpy as np

from topicwalk.jit import inner, leaf, prefetch

AHEAD = 8  # How many keys before its turn to `prefetch_slot` one.
_ID = np.uint64(0xFFFFFFFF)
_ONE = np.uint64(1)


class KeyIndex(NamedTuple):
    """A slot holds the upper half of a key, which settles most probes, and its id plus one."""

    slots: np.ndarray
    keys: np.ndarray


@inner
def _probe(index: KeyIndex, key: np.uint64) -> tuple[np.uint64, np.int64]:
    mask = np.uint64(len(index.slots) - 1)
    at = key & mask
    while index.slots[at]:
        slot = index.slots[at]
        if slot ^ key <= _ID and index.keys[(slot & _ID) - _ONE] == key:
            return at, np.int64(slot & _ID) - 1
        at = at + _ONE & mask
    return at, np.int64(-1)


@inner
def find(index: KeyIndex, key: np.uint64) -> int:
    """The key's id, or -1."""
    return _probe(index, key)[1]


@inner
def prefetch_slot(index: KeyIndex, key: np.uint64) -> None:
    """Start loading a key's slot. In a large table, waiting for slots is most of the work."""
    prefetch(index.slots, key & np.uint64(len(index.slots) - 1))


@leaf
def _number(index: KeyIndex, count: int, keys: np.ndarray, ids: np.ndarray, add: bool) -> int:
    for position in range(len(keys)):
        key = keys[position]
        prefetch_slot(index, keys[min(position + AHEAD, len(keys) - 1)])
        at, found = _probe(index, key)
        if found < 0 and add:
            found = count
            count += 1
            index.keys[found] = key
            index.slots[at] = key & ~_ID | np.uint64(count)
        ids[position] = found
    return count


class Numbering:
    """A `KeyIndex` that grows."""

    def __init__(self) -> None:
        self._index = KeyIndex(np.zeros(16, np.uint64), np.empty(10, np.uint64))
        self._count = 0

    def __len__(self) -> int:
        return self._count

    @property
    def index(self) -> KeyIndex:
        return KeyIndex(self._index.slots, self._index.keys[: self._count])

    def add(self, keys: np.ndarray) -> np.ndarray:
        """The id of each key. New keys get the next ids."""
        if self._count + len(keys) > len(self._index.keys):
            self._grow(self._count + int(np.count_nonzero(self.find(keys) < 0)))
        return self._ids(keys, add=True)

    def find(self, keys: np.ndarray) -> np.ndarray:
        return self._ids(keys, add=False)

    def _ids(self, keys: np.ndarray, add: bool) -> np.ndarray:
        ids = np.empty(len(keys), np.int32)
        self._count = _number(self._index, self._count, keys, ids, add)
        return ids

    def _grow(self, needed: int) -> None:
        if needed > len(self._index.keys):
            known = self.index.keys
            size = 1 << (needed * 8 // 5).bit_length()
            self._index = KeyIndex(np.zeros(size, np.uint64), np.empty(size * 5 // 8, np.uint64))
            self._count = 0
            self._ids(known, add=True)
