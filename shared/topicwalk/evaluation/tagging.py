"""Scoring all the topics that are relevant enough against all of a document's labels.

In a tree, a label and an answer each stand for their ancestors too.
"""

import msgspec
import numpy as np

from topicwalk.evaluation.metrics import mean_scores
from topicwalk.measures import Measures
from topicwalk.vectorize.weighting import least_relevance

USUAL_THRESHOLD = 0.5
_STEPS = 100


class Tags(msgspec.Struct):
    """At one threshold of relevance. `macro` is the mean over the topics that are some label."""

    threshold: float
    micro: Measures
    macro: Measures


class TagCounts:
    def __init__(self, width: int, min_relevance: float) -> None:
        """With a `min_relevance`, rows have nothing below it, so no lower threshold is tried."""
        self._asked = min_relevance or USUAL_THRESHOLD
        steps = {step / _STEPS for step in range(1, _STEPS) if step / _STEPS > min_relevance}
        self._thresholds = sorted({*steps, self._asked})
        self._edges = np.array(list(map(least_relevance, self._thresholds)))
        # Wrong and right answers, by the last threshold that they reach and by topic.
        self._answers = np.zeros((2, len(self._thresholds), width), np.int64)
        self._labels = np.zeros(width, np.int64)

    def add(self, truth: np.ndarray, relevances: np.ndarray) -> None:
        self._labels += truth.sum(axis=0)
        rows, topics = np.nonzero(relevances >= self._edges[0])
        steps = np.searchsorted(self._edges, relevances[rows, topics], "right") - 1
        np.add.at(self._answers, (truth[rows, topics].astype(int), steps, topics), 1)

    def asked(self, topics: np.ndarray | slice = slice(None)) -> Tags:
        return self._at(self._thresholds.index(self._asked), topics)

    def best(self) -> Tags:
        """By micro F1."""
        wrong, right = self._answers.sum(axis=2)[:, ::-1].cumsum(axis=1)[:, ::-1]
        halves = right / np.maximum(wrong + right + self._labels.sum(), 1)
        ties = np.flatnonzero(halves == halves.max())
        return self._at(int(ties[len(ties) // 2]), slice(None))

    def _at(self, step: int, topics: np.ndarray | slice) -> Tags:
        wrong, right = self._answers[:, step:].sum(axis=1)[:, topics]
        counts = np.array([right, right + wrong, self._labels[topics]])
        labelled = [Measures.of(*own) for own in counts[:, counts[2] > 0].T.tolist()]
        micro = Measures.of(*counts.sum(axis=1).tolist())
        return Tags(self._thresholds[step], micro, mean_scores(labelled))
