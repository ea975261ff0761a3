"""Keeping the table of categories by topics, which is the same for every document."""

from collections.abc import Callable

import numpy as np

from topicwalk.pack.arrays import cached_arrays
from topicwalk.pack.graph import Graph

_WORTH_CACHING = 100_000  # Categories. A smaller graph is walked faster than a file is written.


def walked(
    graph: Graph, key: object, walk: Callable[[], tuple[np.ndarray, ...]]
) -> tuple[np.ndarray, ...]:
    """The arrays that `walk` returns. For a large graph all processes map one cached copy."""
    if graph.size < _WORTH_CACHING:
        return walk()
    arrays = cached_arrays(
        f"{graph.identity} {key!r}", lambda: {str(at): array for at, array in enumerate(walk())}
    )
    return tuple(arrays[name] for name in arrays)
