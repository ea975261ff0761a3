"""The shape of topics that form a tree, in which a topic may have several parents."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

import numpy as np

from topicwalk.csr import Csr, offsets_of
from topicwalk.errors import TopicError
from topicwalk.options import MAX_LEVELS
from topicwalk.results import PATH_SEPARATOR

MAX_ANCESTORS = 2_000_000  # Of all topics together.


def ranked_levels(
    names: Sequence[str], parents: Sequence[Sequence[int]]
) -> tuple[list[list[int]], list[int]]:
    """The topics in ranks, each after its parents; and their levels, by the shortest paths."""
    sorter = TopologicalSorter(dict(enumerate(parents)))
    try:
        sorter.prepare()
    except CycleError as error:
        circle = PATH_SEPARATOR.join(names[at] for at in error.args[1][:10])
        raise TopicError(f"a topic lies below itself: {circle}") from None
    ranks, levels = [], [0] * len(names)
    while rank := list(sorter.get_ready()):
        ranks.append(rank)
        if len(ranks) > MAX_LEVELS:
            raise TopicError(f"the topics are more than {MAX_LEVELS} levels deep")
        for at in rank:
            levels[at] = 1 + min((levels[parent] for parent in parents[at]), default=0)
        sorter.done(*rank)
    return ranks, levels


class Tree:
    """Topics come level by level, so those down to some depth are the first so many.

    `depth` is where rows stop if the options do not say, with 0 for nowhere. A topic's `path` is
    its shortest, and ends in its own name.
    """

    def __init__(
        self, names: list[str], ids: list[str], parents: list[list[int]], depth: int = 0
    ) -> None:
        self.names, self.depth = names, depth
        self.ranks, levels = ranked_levels(names, parents)
        self.levels = np.array(levels)
        self.parents = [sorted(own, key=levels.__getitem__) for own in parents]
        self.paths: list[tuple[str, ...]] = [()] * len(names)
        self.ancestors: list[set[int]] = [set()] * len(names)
        room = MAX_ANCESTORS
        for at in (at for rank in self.ranks for at in rank):
            own = self.parents[at]
            self.paths[at] = (*(self.paths[own[0]] if own else ()), names[at])
            self.ancestors[at] = set(own).union(*(self.ancestors[parent] for parent in own))
            if (room := room - len(self.ancestors[at])) < 0:
                raise TopicError(f"the topics have more than {MAX_ANCESTORS:,} ancestors in all")
        self.ids = [
            own or PATH_SEPARATOR.join(path) for own, path in zip(ids, self.paths, strict=True)
        ]

    def __len__(self) -> int:
        return len(self.names)

    def width(self, depth: int | None) -> int:
        """How many topics are left when the tree is cut at this depth."""
        return int(np.count_nonzero(self.levels <= self.deepest(depth)))

    def deepest(self, depth: int | None) -> int:
        return (self.depth if depth is None else depth) or MAX_LEVELS

    def columns(self, depth: int | None) -> list[str]:
        """A distinct name for each topic: its own, or else its path, or that and its id."""
        columns = self.names[: self.width(depth)]
        for with_id in (False, True):
            uses = Counter(columns)
            columns = [
                name
                if uses[name] == 1
                else PATH_SEPARATOR.join(self.paths[at]) + f" ({self.ids[at]})" * with_id
                for at, name in enumerate(columns)
            ]
        return columns

    @cached_property
    def above(self) -> Csr:
        """Topics by their ancestors."""
        return table_of([sorted(each) for each in self.ancestors])


def table_of(rows: list[list[int]]) -> Csr:
    targets = np.array([target for row in rows for target in row], np.int32)
    return Csr(offsets_of(np.array([len(row) for row in rows])), targets)
