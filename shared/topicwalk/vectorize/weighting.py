"""The formulas of the method `weighted`. No topic's figures depend on another topic."""

import numpy as np

ARTICLE_SAY = 0.5  # Of a linked article, beside a word that is as telling as can be.
LIFT = 0.1
SMALLEST_MASS = 0.002
LARGE_TOPIC_DISCOUNT = 0.5
FAINTEST = 0.01
SHARPNESS = 3
HALF_RELEVANCE = 0.1
LENGTH_PRIOR = 1.0


def topic_gains(masses: np.ndarray) -> np.ndarray:
    """The less of the pack a topic holds, the more it means that a word falls into it."""
    return (LIFT / (masses + SMALLEST_MASS) ** LARGE_TOPIC_DISCOUNT).astype(np.float32)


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
