"""Keeping the table of categories by topics, which is the same for every document."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from topicwalk.pack.arrays import Arrays, ArrayWriter
from topicwalk.pack.graph import Graph

_WORTH_CACHING = 100_000  # Categories. A smaller graph is walked faster than a file is written.


def walked(
    graph: Graph, key: object, walk: Callable[[], tuple[np.ndarray, ...]]
) -> tuple[np.ndarray, ...]:
    """The arrays that `walk` returns. For a large graph all processes map one cached copy."""
    if graph.size < _WORTH_CACHING:
        return walk()
    from topicwalk.cache import cached_file

    def write(path: Path) -> None:
        with path.open("wb") as file:
            writer = ArrayWriter(file)
            for place, array in enumerate(walk()):
                writer.add(str(place), array)
            writer.finish()

    arrays = Arrays(cached_file(f"{graph.identity} {key!r}", write))
    return tuple(arrays[name] for name in arrays)
