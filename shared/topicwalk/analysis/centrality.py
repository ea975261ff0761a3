"""Betweenness and PageRank."""

from collections.abc import Callable

import numpy as np

from topicwalk.analysis.graphs import Graph
from topicwalk.analysis.sampling import Sampling
from topicwalk.csr import Csr
from topicwalk.errors import LimitError
from topicwalk.jit import kernel

DAMPING = 0.85
_TOLERANCE = 1e-10
_SOURCES_AT_ONCE = 4


def betweenness(
    graph: Graph, directed: bool, sampling: Sampling, progress: Callable[[float], None]
) -> tuple[np.ndarray, int]:
    """For each node, the pairs whose shortest paths pass through it; and the sources searched.

    A pair with several shortest paths is shared among them. Sums over a sample of sources are
    scaled up to the whole graph.
    """
    edges = graph.view(directed)
    sums = np.zeros(graph.nodes)
    depths = np.zeros(graph.nodes, np.int32)
    queue = np.empty(graph.nodes, np.int32)
    places = np.empty(graph.nodes, np.int32)
    routes = np.empty((graph.nodes, 2))
    steps = np.empty((len(edges.targets), 2), np.int32)

    def step(sources: np.ndarray) -> int:
        return _brandes(edges, directed, sources, depths, queue, places, routes, steps, sums)

    sources = sampling.search(np.arange(graph.nodes), step, _SOURCES_AT_ONCE, progress)
    if not np.isfinite(sums).all():
        raise LimitError("two categories are joined by more than 1e308 shortest paths")
    return sums * (graph.nodes / sources), sources


@kernel
def _brandes(
    edges: Csr,
    directed: bool,
    sources: np.ndarray,
    depths: np.ndarray,
    queue: np.ndarray,
    places: np.ndarray,
    routes: np.ndarray,
    steps: np.ndarray,
    sums: np.ndarray,
) -> int:
    """Brandes's algorithm. `routes` holds, in the order of the queue, each node's number of
    shortest paths and its dependency. `steps` holds the edges on those paths.

    An undirected pair is found from both ends. Each end credits a node by how far along the path
    it lies (Geisberger's linear scaling). The two credits add up to 1, and a sample no longer
    inflates the nodes that happen to be next to a source.
    """
    work = 0
    for source in sources:
        queue[0], depths[source], routes[0] = source, 1, (1.0, 0.0)
        head, tail, taken = 0, 1, 0
        while head < tail:
            start, end = edges.offsets[queue[head]], edges.offsets[queue[head] + 1]
            below = depths[queue[head]] + 1
            work += 1 + end - start
            for node in edges.targets[start:end]:
                if not depths[node]:
                    queue[tail], depths[node], places[node] = node, below, tail
                    routes[tail, 0] = routes[tail, 1] = 0.0
                    tail += 1
                if depths[node] == below:
                    routes[places[node], 0] += routes[head, 0]
                    steps[taken, 0], steps[taken, 1] = head, places[node]
                    taken += 1
            head += 1
        for index in range(taken - 1, -1, -1):
            near, far = steps[index, 0], steps[index, 1]
            own = 1.0 if directed else 1.0 / depths[queue[near]]
            routes[near, 1] += routes[near, 0] / routes[far, 0] * (own + routes[far, 1])
        depths[source] = 0
        for place in range(1, tail):
            node = queue[place]
            sums[node] += routes[place, 1] * (1 if directed else depths[node] - 1)
            depths[node] = 0
        work += taken
    return work


def pagerank(graph: Graph) -> np.ndarray:
    """Rank flows from child to parent. A category with no parent spreads its rank over all."""
    inflow = graph.directed.to_scipy(graph.nodes).T.astype(np.float64)
    passed_on = DAMPING / np.maximum(graph.directed.lengths(), 1)
    ranks, change = np.full(graph.nodes, 1 / graph.nodes), 1.0
    while change > _TOLERANCE:
        earlier, ranks = ranks, inflow @ (ranks * passed_on)
        ranks += (1 - ranks.sum()) / graph.nodes
        change = np.abs(ranks - earlier).sum()
    return ranks
