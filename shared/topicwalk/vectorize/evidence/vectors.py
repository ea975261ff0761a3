"""Word vectors as evidence: how near the sum of a text's words comes to each topic's direction.

Products are of whole numbers, so they are exact, and the same in any order and any batch.
"""

import functools
from typing import NamedTuple

import numpy as np

from topicwalk.batch import Categorized, Kind
from topicwalk.csr import Csr
from topicwalk.jit import inner, kernel, leaf, whole_dot
from topicwalk.pack import Pack
from topicwalk.pack.vectors import DIMENSIONS, unit
from topicwalk.topics.resolved import ResolvedTopic
from topicwalk.topics.vocabulary import directions
from topicwalk.vectorize import weighting
from topicwalk.vectorize.evidence.source import room_for_items
from topicwalk.vectorize.scorer import Reason, for_pairs
from topicwalk.vectorize.weighed import UNIT, Weighed

_LIKE = 0.2  # A word that is less like a topic is not shown as its evidence.
_SAME = 0.999
_TILE = 40  # So many directions stay in the processor's first cache, for one text after another.


@inner
def _dot(first: np.ndarray, second: np.ndarray) -> np.int32:
    return whole_dot(first, second, DIMENSIONS)


@leaf
def _add(
    texts: tuple[np.ndarray, np.ndarray], topics: tuple[np.ndarray, np.ndarray], first: int,
    totals: np.ndarray,
) -> None:  # fmt: skip
    (wholes, squares), (directions, lengths) = texts, topics
    for start in range(0, len(lengths), _TILE):
        end = np.uint64(min(start + _TILE, len(lengths)))
        for text in range(len(totals)):
            own, whole = totals[text], wholes[first + text]
            shrink = np.sqrt(squares[first + text]) / np.float32(UNIT * UNIT)
            for topic in range(np.uint64(start), end):
                own[topic] += np.float32(_dot(whole, directions[topic])) * shrink * lengths[topic]
    for text in range(len(totals)):
        totals[text, len(lengths)] += squares[first + text]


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
                product = _dot(values[word], topics[cells.targets[cell]]) / UNIT
                givers[end], amounts[end] = at, product * scales[word] * mentions.weights[at]
                end += 1
            offsets[cell + 1] = end
    return offsets, givers, amounts


@kernel
def _notable(
    items: Csr, bars: np.ndarray, mentions: Csr, values: np.ndarray, scales: np.ndarray
) -> np.ndarray:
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
            kept[item] = likeness >= bars[row] and likeness > 0
            if likeness > most:
                best, most = item, likeness
        if best >= 0:
            kept[best] = True
    return kept


class Directions(NamedTuple):
    """Each topic's direction in whole numbers, and its length."""

    wholes: np.ndarray
    lengths: np.ndarray

    @staticmethod
    def of(vectors: np.ndarray) -> "Directions":
        lengths = np.linalg.norm(vectors, axis=1).astype(np.float32)
        return Directions(np.rint(unit(vectors) * UNIT).astype(np.int16), lengths)


class VectorCredit(NamedTuple):
    weighed: Weighed
    topics: Directions

    def add(self, first: int, totals: np.ndarray) -> None:
        _add(tuple(self.weighed.text_vectors), tuple(self.topics), first, totals)

    def itemized(self, cells: Csr) -> Csr:
        words, vectors = self.weighed.mentions("words"), self.weighed.vectors
        items = Csr(*_itemized(words, *vectors[:2], self.topics.wholes, Csr(*cells[:2])))
        lengths = self.topics.lengths[cells.targets].repeat(items.lengths())
        return items._replace(weights=items.weights * lengths)

    def notable(self, items: Csr, cells: Csr) -> Csr:
        bars = _LIKE * self.topics.lengths[cells.targets]
        words, vectors = self.weighed.mentions("words"), self.weighed.vectors
        return items.where(_notable(items, bars, words, *vectors[:2]))


class Vectors:
    kind: Kind = "words"
    channel = weighting.VECTORS

    def __init__(self, pack: Pack, topics: list[ResolvedTopic]) -> None:
        self._pack, self._topics = pack, topics
        self._directions = Directions.of(np.array([topic.direction for topic in topics]))
        self._reason = functools.lru_cache(200_000)(self._find_reason)
        self._terms = functools.cache(lambda topic: directions(pack, topics[topic].terms))

    def credit(self, weighed: Weighed) -> VectorCredit:
        return VectorCredit(weighed, self._directions)

    def reasons(self, batch: Categorized, mentions: np.ndarray, topics: np.ndarray) -> np.ndarray:
        return for_pairs(self._reason, batch.ids("words")[mentions], topics)

    def _find_reason(self, word: int, topic: int) -> Reason:
        own = self._topics[topic]
        likeness = self._terms(topic) @ unit(self._pack.vectors.of([word])[0])
        if likeness.max() >= _SAME:
            return Reason((own.name,), "words")
        return Reason((own.name,), "vectors", own.terms[likeness.argmax()])
