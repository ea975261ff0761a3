"""Word vectors as evidence: how near the sum of a text's words comes to each topic's direction.

Products are of whole numbers, so they are exact, and the same in any order and any batch.
"""

import functools
from typing import NamedTuple

import numpy as np

from topicwalk.batch import Categorized, Kind
from topicwalk.csr import Csr
from topicwalk.jit import inner, kernel, leaf, prefetch, whole_dot
from topicwalk.pack import Pack
from topicwalk.pack.vectors import DIMENSIONS, WordVectors, unit
from topicwalk.topics.resolved import ResolvedTopic
from topicwalk.topics.vocabulary import directions
from topicwalk.vectorize import weighting
from topicwalk.vectorize.evidence.source import room_for_items
from topicwalk.vectorize.scorer import Reason, for_pairs

_UNIT = 16384  # The length of a direction in whole numbers.
_AHEAD = 6
_LANES = 16
_LIKE = 0.2  # A word that is less like a topic is not shown as its evidence.
_SAME = 0.999


@inner
def _dot(first: np.ndarray, second: np.ndarray) -> np.int32:
    return whole_dot(first, second, DIMENSIONS)


@leaf
def _add(
    mentions: tuple[np.ndarray, np.ndarray, np.ndarray], values: np.ndarray, scales: np.ndarray,
    topics: np.ndarray, first: int, totals: np.ndarray, room: tuple[np.ndarray, ...],
) -> None:  # fmt: skip
    (offsets, words, weights), (sums, squares, whole) = mentions, room
    for text in range(len(totals)):
        sums[:] = 0
        for at in range(offsets[first + text], offsets[first + text + 1]):
            coming = words[min(at + _AHEAD, len(words) - 1)]
            prefetch(scales, coming)
            for line in range(0, DIMENSIONS, 64):
                prefetch(values, coming * DIMENSIONS + line)
            vector, factor = values[words[at]], weights[at] * scales[words[at]]
            for axis in range(DIMENSIONS):
                sums[axis] += factor * np.float32(vector[axis])
        for axis in range(_LANES):
            squares[axis] = sums[axis] ** 2
        for start in range(_LANES, DIMENSIONS, _LANES):
            for axis in range(_LANES):
                squares[axis] += sums[start + axis] ** 2
        square = squares.sum()
        if square > 0:
            own, stretch = totals[text], np.float32(_UNIT) / np.sqrt(square)
            for axis in range(DIMENSIONS):
                whole[axis] = np.int32(np.rint(sums[axis] * stretch))
            shrink = np.float32(1) / (stretch * np.float32(_UNIT))
            for topic in range(len(topics)):
                own[topic] += np.float32(_dot(whole, topics[topic])) * shrink
            own[len(topics)] += square


@kernel
def _itemized(
    mentions: Csr, values: np.ndarray, scales: np.ndarray, topics: np.ndarray, cells: Csr
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    offsets = np.zeros(len(cells.targets) + 1, np.int64)
    room = room_for_items(mentions.offsets, cells.offsets)
    givers, amounts = np.empty(room, np.int32), np.empty(room, np.float32)
    end = 0
    for text in range(len(cells.offsets) - 1):
        for cell in range(cells.offsets[text], cells.offsets[text + 1]):
            for at in range(mentions.offsets[text], mentions.offsets[text + 1]):
                word = mentions.targets[at]
                product = _dot(values[word], topics[cells.targets[cell]]) / _UNIT
                givers[end], amounts[end] = at, product * scales[word] * mentions.weights[at]
                end += 1
            offsets[cell + 1] = end
    return offsets, givers, amounts


@kernel
def _notable(items: Csr, mentions: Csr, values: np.ndarray, scales: np.ndarray) -> np.ndarray:
    """Of each row, the words that are like the topic, or failing those the most alike."""
    lengths = np.empty(len(mentions.targets), np.float32)
    for at, word in enumerate(mentions.targets):
        lengths[at] = (
            np.sqrt(_dot(values[word], values[word])) * scales[word] * mentions.weights[at]
        )
    kept = np.zeros(len(items.targets), np.bool_)
    for row in range(len(items.offsets) - 1):
        best, most = -1, 0.0
        for item in range(items.offsets[row], items.offsets[row + 1]):
            likeness = items.weights[item] / lengths[items.targets[item]]
            kept[item] = likeness >= _LIKE
            if likeness > most:
                best, most = item, likeness
        if best >= 0:
            kept[best] = True
    return kept


class VectorCredit(NamedTuple):
    mentions: Csr
    vectors: WordVectors
    topics: np.ndarray

    def add(self, first: int, totals: np.ndarray) -> None:
        room = np.empty(DIMENSIONS, "f4"), np.empty(_LANES, "f4"), np.empty(DIMENSIONS, "i2")
        _add(tuple(self.mentions), *self.vectors[:2], self.topics, first, totals, room)

    def itemized(self, cells: Csr) -> Csr:
        return Csr(*_itemized(self.mentions, *self.vectors[:2], self.topics, Csr(*cells[:2])))

    def notable(self, items: Csr) -> Csr:
        return items.where(_notable(items, self.mentions, *self.vectors[:2]))


class Vectors:
    kind: Kind = "words"
    channel = weighting.VECTORS

    def __init__(self, pack: Pack, topics: list[ResolvedTopic]) -> None:
        self._pack, self._topics = pack, topics
        self._directions = np.rint([topic.direction * _UNIT for topic in topics]).astype(np.int16)
        self._reason = functools.lru_cache(200_000)(self._find_reason)
        self._terms = functools.cache(lambda topic: directions(pack, topics[topic].terms))

    def credit(self, batch: Categorized, mentions: Csr) -> VectorCredit:
        return VectorCredit(mentions, self._pack.vectors, self._directions)

    def reasons(self, batch: Categorized, mentions: np.ndarray, topics: np.ndarray) -> np.ndarray:
        return for_pairs(self._reason, batch.ids("words")[mentions], topics)

    def _find_reason(self, word: int, topic: int) -> Reason:
        own = self._topics[topic]
        likeness = self._terms(topic) @ unit(self._pack.vectors.of([word])[0])
        if likeness.max() >= _SAME:
            return Reason((own.name,), "words")
        return Reason((own.name,), "vectors", own.terms[likeness.argmax()])
