"""The formulas of the method `weighted`. No topic's figures depend on another topic.

The constants were fitted on the development texts that docs/benchmarks/accuracy.md lists.
"""

import numpy as np

ARTICLE_WEIGHT = 0.2  # Of a linked article, beside a word that is as telling as can be.
LIFT = 2.0
SMALLEST_MASS = 0.0005
LARGE_TOPIC_DISCOUNT = 0.75
USUAL_MASS = 0.03
SIZE_DISCOUNT = 0.16
FAINTEST = 0.004  # A smaller affinity is dropped.
SHARPNESS = 3
HALF_RELEVANCE = 0.5  # The evidence per unit of a text's weight that gives a relevance of 0.5.
LENGTH_PRIOR = 1.5  # Added to that weight, so that one vague word proves nothing.


GRAPH, OWN_WORDS = range(CHANNELS := 2)


def topic_factors(masses: np.ndarray) -> np.ndarray:
    """Each topic's gain and scale, from its share of the pack.

    The less of the pack a topic holds, the more it means that a word falls into it. And a large
    topic gets a little from nearly every word, so its evidence counts for less.
    """
    masses = masses + SMALLEST_MASS
    gains, scales = LIFT / masses**LARGE_TOPIC_DISCOUNT, (USUAL_MASS / masses) ** SIZE_DISCOUNT
    return np.array([gains, scales], np.float32)


def parts(totals: np.ndarray, documents: np.ndarray, topics: np.ndarray) -> np.ndarray:
    return totals[:, documents, topics]


def measures(totals: np.ndarray, min_relevance: float) -> tuple[np.ndarray, np.ndarray]:
    evidence, lengths = totals[:, :, :-1].sum(axis=0), totals[GRAPH, :, -1:]
    sharp = evidence.astype(np.float64) ** SHARPNESS
    density = (evidence / (HALF_RELEVANCE * (lengths + LENGTH_PRIOR))) ** 2
    relevances = density / (1 + density)
    keep = relevances.astype(np.float64).round(6) >= min_relevance
    scores = sharp / np.maximum(sharp.sum(axis=1, keepdims=True), 1e-300)
    return (scores * keep).astype(np.float32), relevances * keep
