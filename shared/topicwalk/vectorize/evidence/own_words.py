"""A topic's own words as evidence: those of its name and description, its keywords and articles."""

import numpy as np

from topicwalk.batch import Categorized, Kind
from topicwalk.csr import Csr, offsets_of
from topicwalk.vectorize.evidence.source import TableCredit
from topicwalk.vectorize.scorer import Reason, objects
from topicwalk.vectorize.weighed import Weighed
from topicwalk.vectorize.weighting import NAME_WORDS


class OwnWords:
    """`credits` maps, for each topic, nodes to what a mention gives.

    The words of a name count only in a text in which the pack's words were found: in another
    language, they are other words.
    """

    def __init__(
        self,
        kind: Kind,
        names: list[str],
        credits: list[dict[int, float]],
        channel: int,
    ) -> None:
        self.kind, self.channel = kind, channel
        items = sorted((n, at, c) for at, each in enumerate(credits) for n, c in each.items())
        nodes, topics, given = np.array(items).reshape(-1, 3).T
        named, counts = np.unique(nodes.astype(np.int32), return_counts=True)
        # By id from 1. The empty row 0 is for all other nodes, negative ones too.
        self._rows = np.zeros(named.max() + 3, np.int32)
        self._rows[named + 1] = np.arange(len(named)) + 1
        offsets = offsets_of(np.append(0, counts))
        self._table = Csr(offsets, topics.astype(np.int32), given.astype(np.float32))
        self._reasons = objects([Reason((name,), "words") for name in names])

    def credit(self, weighed: Weighed) -> TableCredit:
        batch, mentions = weighed.batch, weighed.mentions(self.kind)
        nodes = batch.ids(self.kind)
        rows = self._rows.take(nodes + 1, mode="clip")
        if self.channel == NAME_WORDS:
            rows *= (batch.mentions.words.nodes.lengths() > 0).repeat(mentions.lengths())
        return TableCredit(Csr(mentions.offsets, rows, mentions.weights), self._table)

    def reasons(self, batch: Categorized, mentions: np.ndarray, topics: np.ndarray) -> np.ndarray:
        return self._reasons[topics]
