"""Learning from the topics that the texts seem to have.

Each text gets soft labels, and each topic the words and the direction that go with them. A text is
then labelled again by all the others, never by itself. That assumes topics of similar sizes. So the
less even the corpus is, the less is learned, and the more the topics' shares count instead.
"""

import numpy as np
from scipy.special import softmax

from topicwalk.learning.features import Features, Linear, centre_of

# Fitted by `python -m recipe.fit learning`.
TRUST = 3.2  # Of a topic's total by its name, in logits.
WORDS_WEIGHT = 20.0
WORD_PRIOR = 0.7  # Added to the count of a word.
FEW_FOR_WORDS = 50.0  # The words of a topic with so many texts count half.
VECTORS_WEIGHT = 62.0
FEW_FOR_VECTORS = 28.0
EVENING = 1.3  # The power by which the topics' directions are brought to one length.
BALANCING = 0.65  # The power by which their shares are evened out in the soft labels.
EXAMPLE_WEIGHT = 2.5  # Beside a text whose topic is certain.

ROUNDS = 4
HALF_SKEW = 0.12  # At so much less than the greatest entropy of the shares, half is learned.
# Of the log of a topic's share, in a skewed corpus. More would raise accuracy on that corpus, and
# keep its rare topics from ever being found.
SHARES_WEIGHT = 1.5
_FEWEST_FOR_SHARES = 30
_USUAL_SIZE = 20.0


def skew_of(chances: np.ndarray) -> float:
    """From 0 where the topics are equally common, to 1 where one has nearly all."""
    if len(chances) < _FEWEST_FOR_SHARES or chances.shape[1] < 2:
        return 0.0
    shares = chances.mean(axis=0, dtype=np.float64) + 1e-12
    lacking = 1 + shares @ np.log(shares) / np.log(len(shares))
    return float(lacking**2 / (lacking**2 + HALF_SKEW**2))


def self_train(
    features: Features, prior: np.ndarray, labels: np.ndarray, weights: np.ndarray
) -> tuple[Linear, np.ndarray, float]:
    """What was learned, each text's logits by all the others, and the corpus's skew.

    `prior` has the logits to start from. The first texts have `labels`, and the others `weights`.
    """
    known, counts = len(labels), features.counts
    if known == len(prior):
        shapes = (counts.shape[1], prior.shape[1]), (features.vectors.shape[1], prior.shape[1])
        nothing = (np.zeros(shape, np.float32) for shape in (*shapes, prior.shape[1]))
        return Linear._make(nothing), prior.copy(), 0.0
    skew = skew_of(softmax(prior[known:], axis=1))
    centre, sizes = centre_of(features.vectors), features.sizes()[:, None]
    vectors = features.vectors - centre
    # The words of a longer text agree more often, so their mean counts and not their sum.
    lengths = counts.sum(axis=1).mean() + 4
    emphasis = WORDS_WEIGHT * np.sqrt(_USUAL_SIZE) * float(np.mean(sizes)) / lengths
    rarity = (1 / (counts.sum(axis=0) + WORD_PRIOR)).astype(np.float32)
    own_words = (counts.power(2) @ rarity)[:, None] / sizes
    own_vectors = (vectors * vectors).sum(axis=1, keepdims=True)

    logits = prior
    for _ in range(ROUNDS):
        soft = np.vstack([EXAMPLE_WEIGHT * labels, _soft_labels(logits[known:], skew) * weights])
        soft = soft.astype(np.float32)
        masses = soft.sum(axis=0)
        excess = soft - soft.sum(axis=1, keepdims=True) * (masses + 0.1) / (masses + 0.1).sum()
        by_words = (1 - skew) * emphasis * masses.mean() / (masses + FEW_FOR_WORDS)
        directions = vectors.T @ excess
        norms = np.linalg.norm(directions, axis=0) / (masses + FEW_FOR_VECTORS)
        evened = (1.2 * norms.mean() / (norms + 0.2 * norms.mean() + 1e-12)) ** EVENING
        by_vectors = (1 - skew) * VECTORS_WEIGHT * evened / (masses + FEW_FOR_VECTORS)
        directions *= by_vectors
        biases = SHARES_WEIGHT * skew * np.log((masses + 3) / (masses.mean() + 3))
        words = counts.T @ excess * rarity[:, None] * by_words.astype(np.float32)
        learned = Linear(words, directions, (biases - centre @ directions).astype(np.float32))
        itself = excess * (own_words * by_words + own_vectors * by_vectors)
        logits = (prior + learned.of(features) - itself).astype(np.float32)
    return learned, logits, skew


def _soft_labels(logits: np.ndarray, skew: float) -> np.ndarray:
    """A text in doubt counts for less."""
    chances = softmax(logits, axis=1)
    for _ in range(2):
        chances /= (chances.sum(axis=0) + 1) ** np.float32(BALANCING * (1 - skew))
        chances /= chances.sum(axis=1, keepdims=True)
    return chances * chances.max(axis=1, keepdims=True)
