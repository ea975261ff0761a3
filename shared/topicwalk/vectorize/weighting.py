"""The formulas of the method `weighted`, which docs/how-it-works.md spells out.

A topic's relevance depends on no other topic, unless it is the one that takes what fits nothing.
"""

import functools
import math
from typing import NamedTuple

import numpy as np

from topicwalk.jit import inner, kernel
from topicwalk.pack import Pack
from topicwalk.pack.vectors import unit
from topicwalk.results import DECIMALS
from topicwalk.topics.resolved import ResolvedTopic

# Fitted by `python -m recipe.fit scores`.
# A link beside the most telling word, in the starter, whose words say most of the same.
STARTER_ARTICLE_WEIGHT = 0.16  # At least 0.05.
SECOND_OPINION = 0.4  # The share of a word's weight that comes from its vector's length.
LENGTH_POWER = 2.0
LIFT = 2.0
LARGE_TOPIC_DISCOUNT = 0.75
SMALLEST_MASS = 0.00031
SIZE_DISCOUNT = 0.2
VECTOR_PRIOR = 0.5  # Added to the square of a text's vector, so that one word proves little.
GRAPH_ROOT = 0.75  # Of the root of the graph's density, beside the density itself.
NARROW_GRAPH = 1.0  # The graph's factor for a topic that is only a part of its subject.
VECTORS_WEIGHT = 4.4
BROAD_VECTORS = 0.82  # Their factor for a topic that is a category.
NAME_WORDS_WEIGHT = 0.62
LIST_CONFUSION = 0.12  # See `graph_trust`.
LEAST_TRUST = 0.25
NEAR_CONFUSION = 0.4

# Fitted by `python -m recipe.fit relevance`.
LENGTH_PRIOR = 0.7  # Added to a text's weight, so that a vague word proves nothing. At least 0.6.
GRAPH_RELEVANCE = 1.0
SIZE_RELEVANCE = 1.2  # How far the discount of a large topic is undone.
BROAD_VECTOR_RELEVANCE = 1.5
NARROW_VECTOR_RELEVANCE = 2.0
NARROW_CHANCE = 0.22  # The cosine from which a narrow topic gains relevance.
SPREAD_CHANCE = 0.25  # Added for a name of many words, which one of them cannot fit.

# Fitted by `python -m recipe.fit calibration`.
OTHER_BELOW = 0.3  # A text that is less relevant to every topic fits none.

# Scores are shares of this power of the totals, so that faint evidence does not add up. A higher
# one would suit texts with one label, and hide the second topic of those with two.
SHARPNESS = 4
ARTICLE_WEIGHT = 0.2  # In other packs, which live more on their links.
USUAL_MASS = 0.03
FAINTEST = 0.004  # A smaller affinity is dropped.
LEAST_COSINE = 0.08  # Less is chance, and no evidence by itself.
PLAIN_RELEVANCE = 2.0  # For the density of own words, and of the graph where vectors are lacking.
KEYWORDS_WEIGHT = 3.0  # About how many times the graph's density a whole total is.
USUAL_WEIGHT = 0.4  # Of a word whose vector has the length 1.
_CONFUSION_SAMPLE = 200
_NEAR = 0.3

GRAPH, VECTORS, KEYWORDS, NAME_WORDS, LEARNED_WORDS, LEARNED_VECTORS = range(CHANNELS := 6)


def topic_factors(masses: np.ndarray) -> np.ndarray:
    """Each topic's gain and scale, from its share of the pack.

    The less of the pack a topic holds, the more it means that a word falls into it. And a large
    topic gets a little from nearly every word, so its evidence counts for less.
    """
    masses = masses + SMALLEST_MASS
    gains, scales = LIFT / masses**LARGE_TOPIC_DISCOUNT, (USUAL_MASS / masses) ** SIZE_DISCOUNT
    return np.array([gains, scales], np.float32)


def article_weight(pack: Pack) -> float:
    return STARTER_ARTICLE_WEIGHT if len(pack.senses) and not pack.inherits else ARTICLE_WEIGHT


def word_factors(weights: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """The length of a word's vector is a second opinion on how telling it is."""
    lengths = np.sqrt((vectors * vectors).sum(axis=1))
    ratios = np.where(lengths > 0, USUAL_WEIGHT * lengths**LENGTH_POWER / weights.clip(0.01), 1)
    return (ratios**SECOND_OPINION).astype(np.float32)


class Mixture(NamedTuple):
    """How the channels make scores and relevances. The arrays have an item for each topic."""

    graph_weights: np.ndarray
    vector_weights: np.ndarray
    graph_relevances: np.ndarray
    vector_relevances: np.ndarray
    chances: np.ndarray
    others: np.ndarray  # The topics that take what fits nothing else.
    constants: np.ndarray


def graph_trust(topics: list[ResolvedTopic]) -> np.ndarray:
    """How much the graph counts for each topic in this list, from 0 to 1.

    A narrow topic is confusable as far as another is like it, and between such topics the graph's
    opinion is mostly chance. So it counts less in a list of many, and least in their midst.
    """
    directions = unit(np.array([topic.direction for topic in topics]))
    sample = np.arange(0, len(topics), len(topics) // _CONFUSION_SAMPLE + 1)
    likeness = np.einsum("ik,jk->ij", directions[sample], directions)
    nearness = likeness.clip(0, _NEAR) ** 2
    likeness[np.arange(len(sample)), sample] = 0
    confusions = likeness.max(axis=1) * [1 - topics[at].include.coverage for at in sample]
    around = np.einsum("i,ij->j", confusions, nearness) / np.maximum(nearness.sum(axis=0), 1e-9)
    in_list = LEAST_TRUST + (1 - LEAST_TRUST) / (1 + (confusions.mean() / LIST_CONFUSION) ** 4)
    return in_list / (1 + (around / NEAR_CONFUSION) ** 6)


def mixture_for(topics: list[ResolvedTopic], scales: np.ndarray) -> Mixture:
    """A narrow topic gets a score from its subject, but no relevance."""
    broad = np.array([topic.include.coverage for topic in topics])
    narrow, spread = 1 - broad, np.array([topic.wording.spread for topic in topics])
    directed = np.array([topic.direction.any() for topic in topics])
    by_topic = (
        (broad + NARROW_GRAPH * narrow) * graph_trust(topics),
        VECTORS_WEIGHT * (BROAD_VECTORS * broad + narrow),
        broad * np.where(directed, GRAPH_RELEVANCE / scales**SIZE_RELEVANCE, PLAIN_RELEVANCE),
        directed * (broad * BROAD_VECTOR_RELEVANCE + narrow * NARROW_VECTOR_RELEVANCE),
        narrow * (NARROW_CHANCE + SPREAD_CHANCE * spread),
    )
    constants = (
        LENGTH_PRIOR, VECTOR_PRIOR, GRAPH_ROOT, NAME_WORDS_WEIGHT,
        OTHER_BELOW / (1 - OTHER_BELOW),
    )  # fmt: skip
    others = np.flatnonzero([topic.other for topic in topics])
    return Mixture._make([*np.array(by_topic, np.float32), others, np.array(constants, np.float32)])


@inner
def _sizes(totals: np.ndarray, text: int, mixture: Mixture) -> tuple[np.float32, np.float32]:
    """What makes densities of a text's totals, and cosines."""
    weight, square = totals[GRAPH, text, -1], totals[VECTORS, text, -1]
    one, constants = np.float32(1), mixture.constants
    return one / (weight + constants[0]), one / np.sqrt(square + constants[1])


@kernel
def _strengths(totals: np.ndarray, fields: tuple[np.ndarray, ...]) -> tuple[np.ndarray, np.ndarray]:
    width, zero = totals.shape[2] - 1, np.float32(0)
    scores = np.empty((totals.shape[1], width), np.float32)
    relevances, mixture = np.empty_like(scores), Mixture(*fields)
    _, _, root, name_weight, _ = mixture.constants
    for text in range(len(scores)):
        density, cosine_of = _sizes(totals, text, mixture)
        graphs, vectors = totals[GRAPH, text], totals[VECTORS, text]
        keywords, names = totals[KEYWORDS, text], totals[NAME_WORDS, text]
        telling, score, relevance = graphs[width] > 0, scores[text], relevances[text]
        least = np.float32(LEAST_COSINE if telling else 2)
        for topic in range(width):
            graph, cosine = graphs[topic] * density, vectors[topic] * cosine_of
            keyword, name = keywords[topic] * density, names[topic] * density
            own = keyword + name
            total = mixture.graph_weights[topic] * (graph + root * np.sqrt(graph))
            total = max(total + mixture.vector_weights[topic] * cosine, zero)
            total += np.float32(KEYWORDS_WEIGHT) * keyword + name_weight * name
            odds = mixture.graph_relevances[topic] * graph
            odds += mixture.vector_relevances[topic] * (cosine - mixture.chances[topic])
            odds = max(odds, zero) + np.float32(PLAIN_RELEVANCE) * own
            counts = ((graph + own > zero) | (cosine >= least)) & (total > np.float32(1e-4))
            score[topic] = total if counts else zero
            relevance[topic] = odds * odds if counts else zero
    return scores, relevances


def strengths(totals: np.ndarray, mixture: Mixture) -> tuple[np.ndarray, np.ndarray]:
    """Each topic's total and its odds of relevance, from totals by channel, document and topic."""
    return _strengths(totals, tuple(mixture))


@kernel
def _finish(
    scores: np.ndarray, relevances: np.ndarray, totals: np.ndarray, others: np.ndarray,
    constants: np.ndarray, power: int, least_relevance: float,
) -> None:  # fmt: skip
    width, zero, one = scores.shape[1], np.float32(0), np.float32(1)
    bases, other_odds = np.empty(width, np.float32), constants[-1]
    for text in range(len(scores)):
        telling, score, relevance = totals[GRAPH, text, width] > 0, scores[text], relevances[text]
        for topic in range(width):
            bases[topic] = score[topic]
        for _ in range(power - 1):
            for topic in range(width):
                score[topic] *= bases[topic]
        best, likeliest = zero, np.float32(1e-7)
        for topic in range(width if len(others) else 0):
            best, likeliest = max(best, score[topic]), max(likeliest, relevance[topic])
        for at in range(len(others) if telling or best > 0 else 0):
            odds = other_odds / likeliest
            score[others[at]], relevance[others[at]] = (best or one) * odds, odds
        whole = 1e-300
        for topic in range(width):
            whole += score[topic]
        share = 1 / whole
        for topic in range(width):
            relevance[topic] /= one + relevance[topic]
            kept = relevance[topic] >= least_relevance
            score[topic] = np.float32(score[topic] * share) if kept else zero
            relevance[topic] = relevance[topic] if kept else zero


@functools.lru_cache
def least_relevance(min_relevance: float) -> float:
    """The least that is rounded to `min_relevance` or more."""
    return (math.ceil(round(min_relevance * 10**DECIMALS, 3)) - 0.5) / 10**DECIMALS


def finish(
    scores: np.ndarray, odds: np.ndarray, totals: np.ndarray, mixture: Mixture, power: int,
    min_relevance: float,
) -> None:  # fmt: skip
    """In place: scores become shares of their `power`, and odds become relevances."""
    least = least_relevance(min_relevance)
    _finish(scores, odds, totals, mixture.others, mixture.constants, power, least)


@kernel
def parts(
    totals: np.ndarray, mixture: Mixture, texts: np.ndarray, topics: np.ndarray
) -> np.ndarray:
    """What each channel adds to some totals. Vectors at the level of chance add nothing."""
    found = np.zeros((len(totals), len(texts)))
    _, _, root, name_weight, _ = mixture.constants
    for at in range(len(texts)):
        density, cosine_of = _sizes(totals, texts[at], mixture)
        graph = totals[GRAPH, texts[at], topics[at]] * density
        cosine = totals[VECTORS, texts[at], topics[at]] * cosine_of
        found[GRAPH, at] = mixture.graph_weights[topics[at]] * (graph + root * np.sqrt(graph))
        found[KEYWORDS, at] = KEYWORDS_WEIGHT * totals[KEYWORDS, texts[at], topics[at]] * density
        found[NAME_WORDS, at] = name_weight * totals[NAME_WORDS, texts[at], topics[at]] * density
        found[VECTORS, at] = (
            mixture.vector_weights[topics[at]] * cosine * (cosine >= np.float32(LEAST_COSINE))
        )
    return found
