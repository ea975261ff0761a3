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


def topic_gains(masses: np.ndarray) -> np.ndarray:
    """The less of the pack a topic holds, the more it means that a word falls into it."""
    return (LIFT / (masses + SMALLEST_MASS) ** LARGE_TOPIC_DISCOUNT).astype(np.float32)


def topic_scales(masses: np.ndarray) -> np.ndarray:
    """A large topic gets a little from nearly every word, so its evidence counts for less."""
    return ((USUAL_MASS / (masses + SMALLEST_MASS)) ** SIZE_DISCOUNT).astype(np.float32)


def evidence(affinities: np.ndarray, gains: np.ndarray) -> np.ndarray:
    """What a node gives a topic, from the share of its categories that lies in the topic."""
    return np.log1p(affinities * gains)


def sharpened(totals: np.ndarray) -> np.ndarray:
    """Scores are shares of these, so that faint evidence for many topics does not add up."""
    return totals.astype(np.float64) ** SHARPNESS


def relevance(totals: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """From a topic's evidence and the weight of all that its text mentions."""
    density = (totals / (HALF_RELEVANCE * (lengths + LENGTH_PRIOR))) ** 2
    return density / (1 + density)
