"""The method `paths`: count each category's shortest paths to a root above the topics.

One breadth-first pass down from the root gives the counts of all categories, so no document needs
a search. Counts are floating-point numbers, exact up to 2**53.
"""

import functools
from collections.abc import Sequence

import numpy as np

from topicwalk.batch import Categorized
from topicwalk.csr import Csr, offsets_of
from topicwalk.errors import OptionsError, TopicError
from topicwalk.pack.graph import Graph
from topicwalk.sparse import added, best, grouped, product, shares
from topicwalk.topics.resolved import ResolvedTopic
from topicwalk.vectorize.evidence.source import TableCredit
from topicwalk.vectorize.scorer import Contribution, Measure, Ranking, Reason, by_path, for_pairs
from topicwalk.vectorize.tables import walked

_MOST_PATHS = 1e290  # Leaves room to add up any document's.


def count_paths(graph: Graph, ends: list[list[int]], levels: int) -> tuple[np.ndarray, ...]:
    """The three arrays of the table of categories by columns, each category's depth, and the
    categories that are columns: those less than `levels` below a topic come after the topics.
    """
    topics = np.repeat(np.arange(len(ends), dtype=np.int32), list(map(len, ends)))
    frontier, places = np.unique(np.concatenate(ends).astype(np.int32), return_inverse=True)
    offsets, order = grouped(places, len(frontier))
    block = Csr(offsets, topics[order], np.ones(len(topics)))
    routes = block.sums()  # How many shortest paths each category of the frontier has.
    depths = np.zeros(graph.size, np.int32)
    frontiers, blocks, columns = [], [], np.empty(0, np.int32)
    while len(frontier):
        frontiers.append(frontier)
        blocks.append(block)
        depths[frontier] = len(blocks)
        below = graph.children.take(frontier)
        below = below.where(depths[below.targets] == 0)
        frontier, places = np.unique(below.targets, return_inverse=True)
        offsets, order = grouped(places, len(frontier))
        parents = Csr(offsets, below.sources()[order], np.ones(len(order), np.float32))
        routes = np.bincount(places, routes[below.sources()], len(frontier)).astype(np.float64)
        if routes.max(initial=0) > _MOST_PATHS:
            raise TopicError("this graph has too many shortest paths to count: use 'weighted'")
        width = len(ends) + len(columns)
        block = product(parents, block, width)
        if len(blocks) < levels:
            own = np.arange(width, width + len(frontier), dtype=np.int32)
            block = added(block, Csr(np.arange(len(own) + 1), own, routes), width + len(own))
            columns = np.concatenate([columns, frontier])

    lengths = np.concatenate([block.lengths() for block in blocks])
    offsets, order = grouped(np.repeat(np.concatenate(frontiers), lengths), graph.size)
    targets, counts = (np.concatenate([block[at] for block in blocks])[order] for at in (1, 2))
    return offsets, targets, counts, depths, columns


class PathsScorer:
    def __init__(self, graph: Graph, topics: list[ResolvedTopic], levels: int) -> None:
        self._graph = graph
        self._reason = functools.lru_cache(200_000)(self._find_reason)
        ends = [topic.path_ends(graph) for topic in topics]
        arrays = walked(graph, ("paths", ends, levels), lambda: count_paths(graph, ends, levels))
        self._counts, self._depths, self._lower = Csr(*arrays[:3]), arrays[3], arrays[4]
        self._topics, self._wholes = len(topics), [topic.include.whole for topic in topics]
        self.columns = [topic.name for topic in topics] + list(
            map(graph.name, self._lower.tolist())
        )

    def _categories(self, batch: Categorized) -> tuple[Csr, np.ndarray]:
        """Each distinct category of a document counts once. And the first mention behind each."""
        nodes = batch.mentions.articles.nodes
        mentioned = batch.categories.take(nodes.targets)
        mentions = mentioned.sources()
        documents = nodes.sources()[mentions]
        pairs = documents.astype(np.int64) << 32 | mentioned.targets
        first = np.sort(np.unique(pairs, return_index=True)[1])
        offsets = offsets_of(np.bincount(documents[first], minlength=nodes.size))
        ones = np.ones(len(first), np.float32)
        return Csr(offsets, mentioned.targets[first], ones), mentions[first]

    def _totals(self, batch: Categorized) -> Csr:
        return product(self._categories(batch)[0], self._counts, len(self.columns))

    def tables(self, batch: Categorized, measures: Sequence[Measure]) -> list[np.ndarray]:
        if "relevance" in measures:
            raise OptionsError("only the method 'weighted' gives relevance")
        scores = shares(self._totals(batch))
        table = np.zeros((scores.size, len(self.columns)), np.float32)
        table[scores.sources(), scores.targets] = scores.weights
        return [table]

    def rank(self, batch: Categorized, top: int) -> Ranking:
        totals = self._totals(batch)
        scores = shares(totals)
        offsets, order = best(scores, top)
        ranked = Csr(offsets, scores.targets[order], scores.weights[order])
        return Ranking(ranked, paths=totals.weights[order])

    def contributions(self, batch: Categorized, ranking: Ranking) -> list[Contribution]:
        (categories, mentions), cells = self._categories(batch), ranking.scores
        items = TableCredit(categories, self._counts).itemized(cells)
        rows = items.sources()
        parts = items.weights * (cells.weights / ranking.paths)[rows]

        def reasons(chosen: np.ndarray) -> np.ndarray:
            starts = categories.targets[items.targets[chosen]]
            return for_pairs(self._reason, starts, cells.targets[rows[chosen]])

        return [
            Contribution("articles", Csr(items.offsets, mentions[items.targets], parts), reasons)
        ]

    def _find_reason(self, category: int, column: int) -> Reason:
        path = [category]
        end = self._lower[column - self._topics] if column >= self._topics else -1
        while path[-1] != end and (depth := self._depths[path[-1]]) > 1:
            parents = self._graph.parents.row(path[-1]).tolist()
            nearer = (parent for parent in parents if self._depths[parent] == depth - 1)
            path.append(next(parent for parent in nearer if column in self._counts.row(parent)))
        is_whole = end >= 0 or path[-1] in self._wholes[column]
        return by_path(self.columns[column], self._graph, path, is_whole)
