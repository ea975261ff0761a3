"""What several sources of evidence need of a batch, each part worked out once."""

from typing import NamedTuple

import numpy as np

from topicwalk.batch import Categorized, Kind
from topicwalk.csr import Csr
from topicwalk.jit import leaf, prefetch
from topicwalk.pack.vectors import DIMENSIONS, WordVectors
from topicwalk.vectorize.damping import damped

UNIT = 16384  # The length of a direction in whole numbers.
_AHEAD = 6
_LANES = 16


class TextVectors(NamedTuple):
    """The sum of each text's word vectors: its direction, and the square of its length."""

    directions: np.ndarray
    squares: np.ndarray


@leaf
def _add_up(
    mentions: tuple[np.ndarray, np.ndarray, np.ndarray], values: np.ndarray, scales: np.ndarray,
    out: tuple[np.ndarray, np.ndarray], sums: np.ndarray, lanes: np.ndarray,
) -> None:  # fmt: skip
    (offsets, words, weights), (directions, squares) = mentions, out
    for text in range(len(squares)):
        sums[:] = 0
        for at in range(offsets[text], offsets[text + 1]):
            coming = words[min(at + _AHEAD, len(words) - 1)]
            prefetch(scales, coming)
            for line in range(0, DIMENSIONS, 64):
                prefetch(values, coming * DIMENSIONS + line)
            vector, factor = values[words[at]], weights[at] * scales[words[at]]
            for axis in range(DIMENSIONS):
                sums[axis] += factor * np.float32(vector[axis])
        lanes[:] = 0
        for start in range(0, DIMENSIONS, _LANES):
            for axis in range(_LANES):
                lanes[axis] += sums[start + axis] ** 2
        squares[text] = lanes.sum()
        whole, stretch = directions[text], np.float32(UNIT / np.sqrt(max(squares[text], 1e-20)))
        for axis in range(DIMENSIONS):
            whole[axis] = np.int32(np.rint(sums[axis] * stretch))


class Weighed:
    def __init__(self, batch: Categorized, vectors: WordVectors) -> None:
        self.batch, self.vectors = batch, vectors
        self._mentions: dict[Kind, Csr] = {}
        self._text_vectors: TextVectors | None = None

    def mentions(self, kind: Kind) -> Csr:
        """With their weights."""
        if kind not in self._mentions:
            self._mentions[kind] = damped(self.batch.mentions[kind].nodes)
        return self._mentions[kind]

    @property
    def text_vectors(self) -> TextVectors:
        if self._text_vectors is None:
            words = self.mentions("words")
            out = np.empty((words.size, DIMENSIONS), np.int16), np.empty(words.size, np.float32)
            room = np.empty(DIMENSIONS, np.float32), np.empty(_LANES, np.float32)
            _add_up(tuple(words), *self.vectors[:2], out, *room)
            self._text_vectors = TextVectors(*out)
        return self._text_vectors
