"""The lengths of shortest paths, by breadth-first searches from 64 nodes at once."""

from collections.abc import Callable

import msgspec
import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from topicwalk.analysis.sampling import Sampling
from topicwalk.csr import Csr
from topicwalk.jit import kernel

_WIDTH = 64


class PathLengths(msgspec.Struct):
    """Over the ordered pairs of distinct nodes that a path joins, within one component.

    `joined` is the share of such pairs, and `counts[k]` how many of length k the searches found.
    With a sample of sources, `longest` is a lower bound of the diameter.
    """

    mean: float | None
    standard_error: float | None
    longest: int
    joined: float
    exact: bool
    sources: int
    counts: list[int]


def path_lengths(
    edges: Csr, component: np.ndarray, sampling: Sampling, progress: Callable[[float], None]
) -> PathLengths:
    counts = np.zeros(len(component) + 1, np.int64)
    marks = np.zeros((edges.size, 2), np.uint64)
    queues = np.empty((3, edges.size), np.int32)
    carried = np.empty(edges.size, np.uint64)
    found: list[np.ndarray] = []

    def step(sources: np.ndarray) -> int:
        found.append(np.zeros((2, len(sources)), np.int64))
        return _search(edges, sources, marks, queues, carried, counts, found[-1])

    sources = sampling.search(component, step, _WIDTH, progress)
    pairs, totals = np.concatenate(found, axis=1).astype(np.float64)
    if not pairs.any():
        return PathLengths(None, None, 0, 0.0, sources == len(component), sources, [])
    longest = int(np.flatnonzero(counts)[-1])
    return PathLengths(
        mean=float(totals.sum() / pairs.sum()),
        standard_error=_ratio_error(totals, pairs, len(component)),
        longest=longest,
        joined=float(pairs.mean() / (len(component) - 1)),
        exact=sources == len(component),
        sources=sources,
        counts=counts[: longest + 1].tolist(),
    )


def _ratio_error(totals: np.ndarray, pairs: np.ndarray, population: int) -> float:
    """The standard error of a ratio of sums, over a sample drawn without replacement."""
    residuals = totals - pairs * (totals.sum() / pairs.sum())
    variance = residuals.var(ddof=1) * (1 / len(pairs) - 1 / population)
    return float(np.sqrt(variance) / pairs.mean())


@kernel
def _search(
    edges: Csr,
    sources: np.ndarray,
    marks: np.ndarray,
    queues: np.ndarray,
    carried: np.ndarray,
    counts: np.ndarray,
    found: np.ndarray,
) -> int:
    """Each source owns one bit. A node's marks say who has seen it, and who has just arrived.

    `found` gets how many nodes each source reaches, and the sum of their distances. The marks are
    left clean, at a cost in proportion to the search and not to the graph.
    """
    frontier, following, touched = queues[0], queues[1], queues[2]
    size = visited = len(sources)
    for bit in range(size):
        frontier[bit] = touched[bit] = sources[bit]
        carried[bit] = marks[sources[bit], 0] = np.uint64(1) << np.uint64(bit)
    work = distance = 0
    while size:
        distance += 1
        arrivals = 0
        for place in range(size):
            start, end = edges.offsets[frontier[place]], edges.offsets[frontier[place] + 1]
            work += 1 + end - start
            for node in edges.targets[start:end]:
                new = carried[place] & ~marks[node, 0]
                if new:
                    if not marks[node, 0]:
                        touched[visited] = node
                        visited += 1
                    if not marks[node, 1]:
                        following[arrivals] = node
                        arrivals += 1
                    marks[node, 0] |= new
                    marks[node, 1] |= new
        frontier, following, size = following, frontier, arrivals
        for place in range(size):
            bits = carried[place] = marks[frontier[place], 1]
            marks[frontier[place], 1] = 0
            while bits:
                source: int = trailing_zeros(bits)  # type: ignore[call-arg]
                found[0, source] += 1
                found[1, source] += distance
                counts[distance] += 1
                bits &= bits - np.uint64(1)
    for node in touched[:visited]:
        marks[node, 0] = 0
    return work + found[0].sum() // 8
