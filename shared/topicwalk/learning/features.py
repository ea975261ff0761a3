"""Texts as a learner sees them, and a linear function of that."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import sparse

from topicwalk.batch import Documents
from topicwalk.pipeline import Pipeline
from topicwalk.vectorize import weighting
from topicwalk.vectorize.model import TopicModel
from topicwalk.vectorize.weighed import UNIT
from topicwalk.vectorize.weighted import WeighedBatch

# Fitted by `python -m recipe.fit learning`.
SIZE_PRIOR = 6.4  # Added to a text's count of words, whose power then divides their evidence.
SIZE_POWER = 0.75

_AT_ONCE = 2_000


class Features(NamedTuple):
    """A row for each text. `counts` is by groups of words, and `strengths` by topics.

    `strengths` and `relevances` are what the topics' names alone make of the text.
    """

    counts: sparse.csr_array
    vectors: np.ndarray
    strengths: np.ndarray
    relevances: np.ndarray

    def take(self, rows: np.ndarray | slice) -> Features:
        return Features._make(table[rows] for table in self)

    def sizes(self) -> np.ndarray:
        return ((self.counts.sum(axis=1) + SIZE_PRIOR) ** SIZE_POWER).astype(np.float32)


class Linear(NamedTuple):
    """Groups of words by topics, dimensions by topics, and a bias for each topic."""

    words: np.ndarray
    directions: np.ndarray
    biases: np.ndarray

    def of(self, features: Features) -> np.ndarray:
        by_words = features.counts @ self.words / features.sizes()[:, None]
        return by_words + features.vectors @ self.directions + self.biases

    def plus(self, other: Linear, factor: float = 1.0) -> Linear:
        return Linear._make(a + np.float32(factor) * b for a, b in zip(self, other, strict=True))


def read_features(texts: list[str], pipeline: Pipeline, groups: np.ndarray) -> Features:
    """By the same pass that will classify. The pipeline's model has the words, and no weights."""
    pack, keywords = pipeline.pack, pipeline.keywords
    model = TopicModel(pack, pipeline.graph, pipeline.topics)
    size, width = len(texts), len(model.names)
    vectors = np.zeros((size, pack.vectors.dimensions), np.float32)
    strengths, relevances = np.zeros((2, size, width), np.float32)
    counts = []
    for start in range(0, size, _AT_ONCE):
        rows = slice(start, start + _AT_ONCE)
        batch = WeighedBatch(model, pipeline.categorize(Documents.from_texts(texts[rows])))
        for block, totals in batch.totals():
            strengths[rows][block], odds = weighting.strengths(totals, model.mixture)
            relevances[rows][block] = odds / (1 + odds)
        if pack.vectors.dimensions:
            directions, squares = batch.weighed.text_vectors
            lengths = np.sqrt(squares / (squares + np.float32(weighting.VECTOR_PRIOR))) / UNIT
            vectors[rows] = directions * lengths[:, None]
        mentions = batch.weighed.mentions("keywords")
        words = mentions._replace(targets=keywords.learned_rows[mentions.targets])
        words = words.where(words.targets >= 0)
        grouped = words._replace(targets=groups[words.targets].astype(np.int32))
        counts.append(grouped.to_scipy(groups.max(initial=-1) + 1))
        counts[-1].sum_duplicates()
    return Features(sparse.vstack(counts, format="csr"), vectors, strengths, relevances)


def centre_of(vectors: np.ndarray) -> np.ndarray:
    """What the texts have in common. A few cannot show it."""
    return vectors.sum(axis=0) / np.float32(len(vectors) + 20)
