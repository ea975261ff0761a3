"""The most telling specific categories of a text, whatever the topics."""

from itertools import pairwise

import numpy as np

from topicwalk.batch import Categorized
from topicwalk.csr import Csr
from topicwalk.pack import Pack
from topicwalk.pack.graph import Graph
from topicwalk.results import DECIMALS, Category
from topicwalk.sparse import best, distinct, product, shares
from topicwalk.vectorize.damping import damped
from topicwalk.vectorize.weighting import ARTICLE_WEIGHT

_CROWDING = 0.25  # How much a category is discounted for holding much of the pack.


def specific_categories(
    batch: Categorized, pack: Pack, graph: Graph, count: int
) -> list[list[Category]]:
    """A score is the category's share of the text. An inherited one counts as its namesake."""
    items, categories = weighted_categories(batch, pack, graph)
    targets = categories.targets.copy()
    known = np.minimum(targets, pack.graph.size - 1)
    mass = pack.article_mass[known] + pack.word_mass[known] + 1 / graph.size
    weights = categories.weights / mass**_CROWDING
    inherited = (targets >= len(graph.own)) & (targets < pack.graph.size)
    targets[inherited] = pack.twins[targets[inherited] - len(graph.own)]
    credit = Csr(categories.offsets, targets, weights.astype(np.float32))
    credit = credit.where((targets >= 0) & (targets != pack.root))

    met, places = np.unique(credit.targets, return_inverse=True)
    totals = shares(product(items, credit._replace(targets=places.astype(np.int32)), len(met)))
    offsets, order = best(totals, count)
    names = map(graph.name, met[totals.targets[order]].tolist())
    found = list(map(Category, names, totals.weights[order].round(DECIMALS).tolist()))
    return [found[start:end] for start, end in pairwise(offsets.tolist())]


def weighted_categories(batch: Categorized, pack: Pack, graph: Graph) -> tuple[Csr, Csr]:
    """Documents by their articles and words, and those by topical categories."""
    articles, words = damped(batch.mentions.articles.nodes), damped(batch.mentions.words.nodes)
    ids, places = distinct(words.targets)
    both = batch.categories, graph.present(pack.words.take(ids))
    of_articles, of_words = (each.where(~graph.maintenance[each.targets]) for each in both)
    parts = ARTICLE_WEIGHT / of_articles.lengths()[of_articles.sources()].astype(np.float32)
    words = words._replace(targets=places + np.int32(of_articles.size))
    return articles.beside(words), of_articles._replace(weights=parts).followed_by(of_words)
