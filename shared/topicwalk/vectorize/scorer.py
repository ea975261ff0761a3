"""What the vectorizer asks of a method."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, Protocol

import numpy as np

from topicwalk.batch import Categorized, Kind
from topicwalk.csr import Csr
from topicwalk.pack.graph import Graph
from topicwalk.results import SourceName

Measure = Literal["score", "relevance"]


class Ranking(NamedTuple):
    """Each document's best columns and their scores. The others run beside those, if at all."""

    scores: Csr
    relevances: np.ndarray | None = None
    paths: np.ndarray | None = None
    witnesses: np.ndarray | None = None  # In a tree: the topic whose evidence carried each.
    edges: np.ndarray | None = None  # And the edge to its parent.


class Reason(NamedTuple):
    """Why a mention counts for a topic, in the fields of `results.Evidence`."""

    path: tuple[str, ...]
    source: SourceName
    via: str | None = None


class Contribution(NamedTuple):
    """`shares` has a row for each item of a ranking: mentions, and their shares of its score.

    `reasons` takes positions among those shares, and gives an array of `Reason`.
    """

    kind: Kind
    shares: Csr
    reasons: Callable[[np.ndarray], np.ndarray]


class Scorer(Protocol):
    """One method, ready for one graph and one list of topics."""

    columns: list[str]

    def tables(self, batch: Categorized, measures: Sequence[Measure]) -> list[np.ndarray]:
        """Documents by columns, for each measure."""

    def rank(self, batch: Categorized, top: int) -> Ranking: ...

    def contributions(self, batch: Categorized, ranking: Ranking) -> list[Contribution]: ...


def objects(values: Sequence[object]) -> np.ndarray:
    return np.fromiter(values, object, len(values))


def for_pairs(
    function: Callable[[int, int], Reason], first: np.ndarray, second: np.ndarray
) -> np.ndarray:
    """Call the function once for each distinct pair."""
    pairs, repeats = np.unique(first.astype(np.int64) << 32 | second, return_inverse=True)
    return objects([function(*divmod(pair, 1 << 32)) for pair in pairs.tolist()])[repeats]


def by_path(topic: str, graph: Graph, path: list[int], is_whole: bool) -> Reason:
    """A path ends in the topic's name. If its last category is wider than that, there is none."""
    names = list(map(graph.name, path))
    if not is_whole:
        return Reason((topic,), "subject", names[-1])
    return Reason(
        tuple(names if names[-1].casefold() == topic.casefold() else [*names, topic]), "graph"
    )
