"""A directed graph beside its undirected view, and a random graph to compare it with."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse.csgraph import connected_components

from topicwalk.csr import Csr
from topicwalk.strings import frozen

# The weight of an undirected edge says which ways it runs: one of these, or their sum.
OUT, IN = 1, 2


@dataclass(frozen=True, eq=False)
class Graph:
    """Edges run from child to parent. None is a loop, and none comes twice."""

    directed: Csr
    undirected: Csr

    @staticmethod
    def of(parents: Csr) -> Graph:
        table = parents.to_scipy(parents.size)
        both = Csr.from_scipy((OUT * table + IN * table.T).tocsr())
        return Graph(Csr(*map(frozen, parents)), Csr(*map(frozen, both)))

    @property
    def nodes(self) -> int:
        return self.directed.size

    @property
    def edges(self) -> int:
        return len(self.directed.targets)

    def view(self, directed: bool) -> Csr:
        return self.directed if directed else self.undirected

    def density(self, directed: bool) -> float:
        return len(self.view(directed).targets) / max(self.nodes * (self.nodes - 1), 1)

    def components(self, strong: bool) -> np.ndarray:
        """The number of each node's component."""
        table = self.directed.to_scipy(self.nodes)
        return connected_components(table, connection="strong" if strong else "weak")[1]

    @cached_property
    def weak_components(self) -> np.ndarray:
        return self.components(strong=False)

    @cached_property
    def largest_component(self) -> np.ndarray:
        return np.flatnonzero(self.weak_components == np.bincount(self.weak_components).argmax())


def random_graph(nodes: int, edges: int, seed: int) -> Graph:
    """Erdős and Rényi's G(n, m): every set of that many directed edges is equally likely."""
    pairs = np.random.default_rng(seed).choice(nodes * (nodes - 1), edges, replace=False)
    sources, others = np.divmod(pairs, max(nodes - 1, 1))
    return Graph.of(Csr.from_pairs(sources, others + (others >= sources), nodes))
