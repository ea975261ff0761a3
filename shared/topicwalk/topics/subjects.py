"""The categories in which a name lies, when it is no category's own."""

import numpy as np

from topicwalk.pack import Pack
from topicwalk.pack.graph import Graph
from topicwalk.pack.vectors import unit
from topicwalk.topics.vocabulary import has_vector

# Fitted by `python -m recipe.fit scores`.
WEAKEST_SEED = 0.2
SEED_CONTRAST = 0.59  # A seed brings all that is below it, so doubtful ones must fade.
AGREEMENT = 8.0  # For a category that every word of a name points to.
BREADTH = 0.2  # A name of several words seldom means a category with many subcategories.
UNNAMED = 0.062  # The weight of a category that only the name's vector points to.
LIKENESS_POWER = 1.5

_MOST_SEEDS = 8
# How like a subject a name must be: if its word points there, if its several words do, and if not.
_LIKENESS_IF_NAMED, _LIKENESS_IF_JOINED, _LIKENESS_ALONE = 0.4, 0.5, 0.6
_FAINTEST_NAMING = 0.1
_OF_THE_LIKELIEST = 0.65
_LIKENESS_OF_EACH_WORD = 0.2  # Or "Topic modeling" would lie in fashion.

Seeds = dict[int, float]


def word_seeds(pack: Pack, word: int) -> Seeds:
    """A word's categories. The strongest has the weight 1."""
    if word < 0 or not len(weights := pack.words.row_weights(word)):
        return {}
    return dict(zip(pack.words.row(word).tolist(), (weights / weights.max()).tolist(), strict=True))


def joined(graph: Graph, parts: list[tuple[Seeds, float]]) -> Seeds:
    """In "Bitcoin mining" the weightier word counts more, and what both can mean counts most."""
    heaviest = max((weight for _, weight in parts), default=1)
    categories = np.array(sorted({category for seeds, _ in parts for category in seeds}), int)
    if not len(categories):
        return {}
    shares = np.array([[seeds.get(each, 0) for each in categories.tolist()] for seeds, _ in parts])
    alone = np.array([weight / heaviest for _, weight in parts]) @ shares
    shared = shares.prod(axis=0) ** (1 / len(parts))
    children = graph.children.offsets[categories + 1] - graph.children.offsets[categories]
    scores = (alone + AGREEMENT * shared) / (1 + children) ** (BREADTH * (len(parts) > 1))
    return dict(zip(categories.tolist(), scores.tolist(), strict=True))


def first_subject(pack: Pack) -> int:
    """The first of the categories that have a vector."""
    return pack.graph.size - len(pack.vectors.subjects)


def confirmed(pack: Pack, seeds: Seeds, words: list[int], each_of: list[int]) -> Seeds:
    """The strongest seeds, as far as the sum of `words`, and `each_of` some, bear them out."""
    vectors, each = (
        pack.vectors.of([word for word in ids if has_vector(pack, word)])
        for ids in (words, each_of)
    )
    if not len(vectors):
        return _strongest(seeds)
    agreed = (pack.vectors.subjects @ unit(each).T >= _LIKENESS_OF_EACH_WORD).all(axis=1)
    first, likeness = first_subject(pack), pack.vectors.subjects @ unit(vectors.sum(axis=0))
    weights, best = np.zeros(len(likeness)), max(seeds.values(), default=1)
    unjudged = {}
    for category, weight in seeds.items():
        if first <= category < pack.graph.size:
            weights[category - first] = weight / best
        else:
            unjudged[category] = weight
    least = _LIKENESS_IF_JOINED if len(each) > 1 else _LIKENESS_IF_NAMED
    likeness *= agreed & (likeness >= np.where(weights > _FAINTEST_NAMING, least, _LIKENESS_ALONE))
    return _strongest(unjudged) | _likeliest(pack, likeness, weights + UNNAMED)


def nearest(pack: Pack, direction: np.ndarray) -> Seeds:
    likeness = pack.vectors.subjects @ unit(direction)
    return _likeliest(pack, likeness * (likeness >= _LIKENESS_IF_NAMED), likeness**4)


def _likeliest(pack: Pack, likeness: np.ndarray, weights: np.ndarray) -> Seeds:
    near = np.flatnonzero(likeness > _OF_THE_LIKELIEST * likeness.max())
    scores = weights[near] * likeness[near] ** LIKENESS_POWER
    return _strongest(
        dict(zip((near + first_subject(pack)).tolist(), scores.tolist(), strict=True))
    )


def _strongest(seeds: Seeds) -> Seeds:
    best = sorted(seeds, key=lambda category: (-seeds[category], category))[:_MOST_SEEDS]
    scaled = {category: (seeds[category] / seeds[best[0]]) ** SEED_CONTRAST for category in best}
    return {category: weight for category, weight in scaled.items() if weight >= WEAKEST_SEED}
