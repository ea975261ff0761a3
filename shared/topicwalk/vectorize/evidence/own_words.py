"""A topic's own words as evidence: the keywords and articles that it names."""

import numpy as np

from topicwalk.batch import Categorized, Kind
from topicwalk.csr import Csr, offsets_of
from topicwalk.topics.resolved import ResolvedTopic
from topicwalk.vectorize import weighting
from topicwalk.vectorize.evidence.source import TableCredit
from topicwalk.vectorize.scorer import Reason, objects


class OwnWords:
    channel = weighting.OWN_WORDS

    def __init__(self, kind: Kind, topics: list[ResolvedTopic], factors: np.ndarray) -> None:
        self.kind = kind
        pairs = {(n, at) for at, topic in enumerate(topics) for n in getattr(topic.include, kind)}
        nodes, columns = np.array(sorted(pairs), np.int32).reshape(-1, 2).T
        named, counts = np.unique(nodes, return_counts=True)
        self._nodes = np.append(named, np.iinfo(np.int32).max)  # Its empty row is for all others.
        given = (np.log1p(factors[0]) * factors[1])[columns]
        self._table = Csr(offsets_of(np.append(counts, 0)), columns.copy(), given)
        self._reasons = objects([Reason((topic.name,)) for topic in topics])

    def __bool__(self) -> bool:
        return len(self._table.targets) > 0

    def credit(self, batch: Categorized, mentions: Csr) -> TableCredit:
        nodes = batch.ids(self.kind)
        rows = self._nodes.searchsorted(nodes).astype(np.int32)
        rows[self._nodes[rows] != nodes] = len(self._nodes) - 1
        return TableCredit(Csr(mentions.offsets, rows, mentions.weights), self._table)

    def reasons(self, batch: Categorized, mentions: np.ndarray, topics: np.ndarray) -> np.ndarray:
        return self._reasons[topics]
