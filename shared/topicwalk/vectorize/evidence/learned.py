"""What was learned, as evidence: words and pairs of words, and a direction for each topic."""

from typing import NamedTuple

import numpy as np

from topicwalk.batch import Categorized, Kind
from topicwalk.csr import Csr, gather
from topicwalk.jit import leaf, prefetch
from topicwalk.topics.learned import LearnedModel
from topicwalk.vectorize import weighting
from topicwalk.vectorize.evidence.vectors import Directions, VectorCredit
from topicwalk.vectorize.scorer import Reason, objects
from topicwalk.vectorize.weighed import Weighed

_AHEAD = 8
_NOTABLE = 0.1  # Of the mention that gives a topic most.


@leaf
def _add(
    mentions: tuple[np.ndarray, np.ndarray, np.ndarray], weights: np.ndarray, scales: np.ndarray,
    first: int, totals: np.ndarray,
) -> None:  # fmt: skip
    (offsets, rows, counts), width = mentions, weights.shape[1]
    for text in range(len(totals)):
        sums, size = totals[text], np.float32(0)
        for at in range(offsets[first + text], offsets[first + text + 1]):
            coming = rows[min(at + _AHEAD, len(rows) - 1)]
            prefetch(weights, coming * width)
            prefetch(scales, coming)
            if rows[at] >= 0:
                row, factor = weights[rows[at]], counts[at] * scales[rows[at]]
                size += counts[at]
                for topic in range(width):
                    sums[topic] += factor * np.float32(row[topic])
        sums[width] += size


class LearnedCredit(NamedTuple):
    """The targets of `mentions` are rows of the model's tables, or -1."""

    mentions: Csr
    model: LearnedModel

    def add(self, first: int, totals: np.ndarray) -> None:
        _add(tuple(self.mentions), self.model.weights, self.model.scales, first, totals)

    def itemized(self, cells: Csr) -> Csr:
        items = Csr(*gather(self.mentions.offsets, cells.sources()))
        items = items.where(self.mentions.targets[items.targets] >= 0)
        rows, counts = (column[items.targets] for column in self.mentions[1:])
        given = self.model.weights[rows, cells.targets[items.sources()]] * self.model.scales[rows]
        return Csr(items.offsets, items.targets.astype(np.int32), given * counts)

    def notable(self, items: Csr, cells: Csr) -> Csr:
        most, owners = np.zeros(items.size, np.float32), items.sources()
        np.maximum.at(most, owners, items.weights)
        return items.where(items.weights > _NOTABLE * most[owners])


class _Learned:
    def __init__(self, model: LearnedModel) -> None:
        self._model = model
        self._reasons = objects([Reason((name,), "learned") for name in model.names])

    def reasons(self, batch: Categorized, mentions: np.ndarray, topics: np.ndarray) -> np.ndarray:
        return self._reasons[topics]


class LearnedWords(_Learned):
    kind: Kind = "keywords"
    channel = weighting.LEARNED_WORDS

    def __init__(self, model: LearnedModel, rows: np.ndarray) -> None:
        """`rows` has the model's row for each keyword, or -1."""
        super().__init__(model)
        self._rows = rows

    def credit(self, weighed: Weighed) -> LearnedCredit:
        offsets, keywords, counts = weighed.mentions(self.kind)
        return LearnedCredit(Csr(offsets, self._rows.take(keywords), counts), self._model)


class LearnedVectors(_Learned):
    kind: Kind = "words"
    channel = weighting.LEARNED_VECTORS

    def __init__(self, model: LearnedModel) -> None:
        super().__init__(model)
        self._directions = Directions.of(model.directions)

    def credit(self, weighed: Weighed) -> VectorCredit:
        return VectorCredit(weighed, self._directions)
