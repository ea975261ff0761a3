"""Clustering coefficients, directed and undirected, from one pass over the triangles."""

from typing import NamedTuple

import numpy as np

from topicwalk.analysis.graphs import IN, OUT, Graph
from topicwalk.csr import Csr
from topicwalk.jit import kernel


class Clustering(NamedTuple):
    """A node with fewer than two neighbours has 0.

    `directed` is the thesis's measure: the edges among a node's k parents, over k(k - 1).
    `transitivity` is the share of all undirected paths of two edges that a third edge closes.
    """

    directed: np.ndarray
    undirected: np.ndarray
    triangles: int
    transitivity: float


def clustering(graph: Graph) -> Clustering:
    both = graph.undirected
    neighbours, parents = both.lengths(), graph.directed.lengths()
    # Keeping each edge only at its end of lower degree makes the rows of hubs short.
    ranks = neighbours * graph.nodes + np.arange(graph.nodes)
    upward = both.where(np.repeat(ranks, neighbours) < ranks[both.targets])
    among_parents, triangles = _triangles(upward)
    pairs = neighbours * (neighbours - 1) / 2
    return Clustering(
        among_parents / np.maximum(parents * (parents - 1), 1),
        triangles / np.maximum(pairs, 1),
        int(triangles.sum()) // 3,
        float(triangles.sum() / max(pairs.sum(), 1)),
    )


@kernel
def _triangles(edges: Csr) -> tuple[np.ndarray, np.ndarray]:
    size = len(edges.offsets) - 1
    among_parents, triangles = np.zeros(size, np.int64), np.zeros(size, np.int64)
    ways = np.zeros(size, np.int8)  # Which ways the edge from `a` to each node runs.
    for a in range(size):
        row = range(edges.offsets[a], edges.offsets[a + 1])
        for edge in row:
            ways[edges.targets[edge]] = edges.weights[edge]
        for edge in row:
            b = edges.targets[edge]
            for onward in range(edges.offsets[b], edges.offsets[b + 1]):
                c = edges.targets[onward]
                if not ways[c]:
                    continue
                ab, ac, bc = ways[b], ways[c], int(edges.weights[onward])
                for node, has_both_as_parents, opposite in (
                    (a, ab & OUT and ac & OUT, int(bc)),
                    (np.int64(b), ab & IN and bc & OUT, np.int64(ac)),
                    (np.int64(c), ac & IN and bc & IN, np.int64(ab)),
                ):
                    triangles[node] += 1
                    if has_both_as_parents:
                        among_parents[node] += 2 if opposite == OUT + IN else 1
        for edge in row:
            ways[edges.targets[edge]] = 0
    return among_parents, triangles
