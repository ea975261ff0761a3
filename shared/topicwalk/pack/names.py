"""A column of titles that can be searched."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from topicwalk.jit import leaf
from topicwalk.pack.arrays import Arrays, ArrayWriter
from topicwalk.strings import Strings, frozen
from topicwalk.text.alphabet import Alphabet, current_alphabet
from topicwalk.text.lexicon import tokenize


@leaf
def _match(
    names: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray],
    wanted: tuple[np.ndarray, np.ndarray, np.ndarray],
    places: np.ndarray,
) -> None:
    """Turn each place in the sorted keys into the id of the very same bytes, or -1."""
    data, offsets, keys, order = names
    wanted_data, wanted_offsets, wanted_keys = wanted
    for item in range(len(places)):
        place, found = places[item], -1
        start, size = wanted_offsets[item], wanted_offsets[item + 1] - wanted_offsets[item]
        while found < 0 and place < len(keys) and keys[place] == wanted_keys[item]:
            name, same = order[place], 0
            if offsets[name + 1] - offsets[name] == size:
                while same < size and data[offsets[name] + same] == wanted_data[start + same]:
                    same += 1
                if same == size:
                    found = name
            place += 1
        places[item] = found


def _keys(names: Strings, alphabet: Alphabet) -> np.ndarray:
    parts = [tokenize(part, alphabet).keys for part in names.batches()]
    return np.concatenate([np.empty(0, np.uint64), *parts])


@dataclass(frozen=True, eq=False)
class Names(Strings):
    """`keys` are the titles' keys as phrases, sorted, and `order` is the id behind each."""

    keys: np.ndarray
    order: np.ndarray
    alphabet: Alphabet

    @staticmethod
    def of(names: Strings) -> Names:
        alphabet = current_alphabet()
        keys = _keys(names, alphabet)
        order = np.argsort(keys, kind="stable").astype(np.int32)
        return Names(names.data, names.offsets, frozen(keys[order]), frozen(order), alphabet)

    @staticmethod
    def load(arrays: Arrays, name: str, alphabet: Alphabet) -> Names:
        fields = ("data", "offsets", "keys", "order")
        data, offsets, keys, order = (arrays[f"{name}.{field}"] for field in fields)
        return Names(data, offsets, keys, order, alphabet)

    def save(self, writer: ArrayWriter, name: str) -> None:
        for field in ("data", "offsets", "keys", "order"):
            writer.add(f"{name}.{field}", getattr(self, field))

    def find_all(self, titles: Strings) -> np.ndarray:
        """The id of each title as spelled, or -1."""
        keys = _keys(titles, self.alphabet)
        ascending = np.argsort(keys)  # Searching in order stays within the cache.
        places = np.empty(len(keys), np.int64)
        places[ascending] = np.searchsorted(self.keys, keys[ascending])
        own = (self.data, self.offsets, self.keys, self.order)
        _match(own, (titles.data, titles.offsets, keys), places)
        return places.astype(np.int32)

    def alike(self, title: str) -> list[int]:
        """The ids of titles that differ from this one at most in case, hyphens and the like."""
        key = tokenize(Strings.from_list([title]), self.alphabet).keys[0]
        if key == 0:  # No letters at all, which leaves nothing to be lenient about.
            return [found for found in self._with_key(key) if self[found] == title]
        return sorted(self._with_key(key), key=lambda found: self[found] != title)

    def holds(self, keys: np.ndarray) -> np.ndarray:
        """Whether each is the key of a title."""
        return self.keys.searchsorted(keys, "right") > self.keys.searchsorted(keys)

    def find(self, title: str) -> int:
        """The id of the title as spelled, else of one `alike`, else -1."""
        return next(iter(self.alike(title)), -1)

    def _with_key(self, key: np.uint64) -> list[int]:
        first, last = self.keys.searchsorted(key), self.keys.searchsorted(key, "right")
        return self.order[first:last].tolist()
