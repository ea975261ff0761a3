"""Word vectors: as the recipe ships them, and as a pack holds them."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

import numpy as np

from topicwalk.pack.arrays import Arrays
from topicwalk.pack.npz import load_columns, save_columns
from topicwalk.strings import Strings, frozen

FILE = "vectors.npz"
DIMENSIONS = 256
# An article's sense has only the first dimensions, which tell subjects apart, in one cache line.
SENSE_DIMENSIONS, SENSE_UNIT = 64, 127


class VectorTable(NamedTuple):
    """Each word's direction, its weight in a sum, and its Zipf frequency, which is 0 for a phrase.

    A phrase of the vocabulary that is not listed means the sum of its words.
    """

    words: list[str]
    values: np.ndarray
    weights: np.ndarray
    frequencies: np.ndarray

    def save(self, path: Path) -> None:
        halves = {name: getattr(self, name).astype("<f2") for name in ("weights", "frequencies")}
        save_columns(path, self._asdict() | halves)

    @staticmethod
    def load(path: Path) -> VectorTable:
        return VectorTable(**load_columns(path, texts=("words",)))


class WordVectors(NamedTuple):
    """A row for each of a pack's words, or none at all. A vector is `values` times `scales`.

    Its length is the word's weight, and 0 if it has no vector. A phrase that means the sum of its
    words has no `spellings`. `subjects` has the direction of each category of the starter's graph,
    which are the last categories of any pack.
    """

    values: np.ndarray
    scales: np.ndarray
    frequencies: np.ndarray
    spellings: Strings
    subjects: np.ndarray

    @staticmethod
    def load(arrays: Arrays) -> WordVectors:
        if "vectors.values" not in arrays:
            empty = frozen(np.empty(0, np.float32))
            nothing = Strings.from_list([])
            return WordVectors(
                frozen(np.empty((0, 0), np.int8)), empty, empty, nothing, empty.reshape(0, 0)
            )
        values, scales, frequencies, subjects = (
            arrays[f"vectors.{field}"] for field in ("values", "scales", "frequencies", "subjects")
        )
        return WordVectors(
            values, scales, frequencies, arrays.strings("vectors.spellings"), subjects
        )

    @property
    def dimensions(self) -> int:
        """0 in a pack without vectors."""
        return self.values.shape[1]

    def of(self, words: np.ndarray | list[int]) -> np.ndarray:
        if not self.dimensions:
            return np.empty((len(words), 0), np.float32)
        return self.values[words] * self.scales[words][:, None]


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True)), 1e-9)
