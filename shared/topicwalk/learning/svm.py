"""Learning from examples: a linear SVM for each topic, on words and vectors together.

It is coordinate descent on the dual, for all topics in one pass over the examples. scikit-learn is
only an extra, takes one topic at a time, and cannot start from what the names already say.
"""

import numpy as np

from topicwalk.jit import kernel
from topicwalk.learning.features import Features, Linear, centre_of

# Fitted by `python -m recipe.fit learning`.
REGULARIZATION = 0.9
VECTORS_LENGTH = 1.3  # Beside the words of a text, whose length is about 1.

_EPOCHS = 8


@kernel
def _descend(
    words: tuple[np.ndarray, np.ndarray, np.ndarray], vectors: np.ndarray, labels: np.ndarray,
    targets: np.ndarray, order: np.ndarray, regularization: float, weights: np.ndarray,
) -> None:  # fmt: skip
    """`weights` has a row for each dimension, and then one for each word."""
    offsets, columns, values = words
    first, width = vectors.shape[1], targets.shape[1]
    duals, margins = np.zeros_like(targets), np.empty(width, np.float32)
    for text in order:
        margins[:], square = 0, regularization
        start, size = offsets[text], first + offsets[text + 1] - offsets[text]
        for at in range(size):
            row = weights[at if at < first else first + columns[start + at - first]]
            value = vectors[text, at] if at < first else values[start + at - first]
            square += value * value
            for topic in range(width):
                margins[topic] += value * row[topic]
        for topic in range(width):
            old = duals[text, topic]
            new = old + (targets[text, topic] - margins[topic] - regularization * old) / square
            new = max(new, 0) if labels[text, topic] else min(new, 0)
            if new != old:
                duals[text, topic], step = new, np.float32(new - old)
                for at in range(first):
                    weights[at, topic] += step * vectors[text, at]
                for at in range(start, offsets[text + 1]):
                    weights[first + columns[at], topic] += step * values[at]


class Machine:
    """The scaling of the features is taken from all texts, with labels or without."""

    def __init__(self, features: Features, seed: int) -> None:
        counts, self._seed = features.counts, seed
        texts_with = np.bincount(counts.indices, minlength=counts.shape[1])
        rarity = 1 + np.log(counts.shape[0] / np.maximum(texts_with, 1))
        squares = (counts.power(2) @ rarity**2 + 20) / features.sizes() ** 2
        self._word_scales = (rarity / np.sqrt(squares.mean())).astype(np.float32)
        self._centre = centre_of(features.vectors)

    def fit(self, features: Features, labels: np.ndarray, head_start: np.ndarray) -> Linear:
        """With the `head_start`, it gives 1 or more for a text's labels, and else 0 or less."""
        counts, length = features.counts, np.float32(VECTORS_LENGTH)
        values = counts.data * self._word_scales[counts.indices]
        values /= features.sizes().repeat(np.diff(counts.indptr))
        words = counts.indptr.astype(np.int64), counts.indices.astype(np.int32), values
        vectors, chance = (
            (features.vectors - self._centre) * length,
            np.random.default_rng(self._seed),
        )
        order = np.concatenate([chance.permutation(len(labels)) for _ in range(_EPOCHS)])
        weights = np.zeros((vectors.shape[1] + counts.shape[1], labels.shape[1]), np.float32)
        targets = (labels - head_start).astype(np.float32)
        _descend(words, vectors, labels > 0, targets, order, REGULARIZATION, weights)
        directions, by_words = np.split(weights, [vectors.shape[1]])
        directions = directions * length
        return Linear(by_words * self._word_scales[:, None], directions, -self._centre @ directions)
