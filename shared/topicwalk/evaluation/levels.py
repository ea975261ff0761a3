"""What an evaluation counts for each level of a tree."""

import msgspec
import numpy as np
from scipy.sparse import csr_array, eye_array

from topicwalk.evaluation.tagging import TagCounts
from topicwalk.measures import Measures
from topicwalk.topics.tree import Tree


class LevelScores(msgspec.Struct):
    """`documents` have a label on this level or below, and `accuracy` is of those."""

    level: int
    documents: int
    accuracy: float
    micro: Measures
    macro: Measures


class Levels:
    """A flat list is a tree of one level. `width` topics are left of a tree that is cut."""

    def __init__(self, tree: Tree | None, width: int) -> None:
        self._tree, self._width = tree, width
        self._levels = tree.levels[:width] if tree else np.ones(width, int)
        self._lineages = eye_array(len(tree) if tree else width, dtype=np.float32, format="csr")
        if tree:
            self._lineages += tree.above.to_scipy(len(tree))
        self._lineages = self._lineages[:, :width]
        self._counts = np.zeros((self._levels.max() + 1, 2), int)

    def lifted(self, topic: int) -> list[int]:
        """The topic, or if it is cut off the lowest of its ancestors that are left."""
        if topic < self._width or not self._tree:
            return [topic]
        left = {above for above in self._tree.ancestors[topic] if above < self._width}
        return sorted(left.difference(*(self._tree.ancestors[above] for above in left)))

    def closed(self, marks: np.ndarray) -> np.ndarray:
        """Documents by topics, with the ancestors of each marked one marked too."""
        if not self._tree:
            return marks
        return (csr_array(marks) @ self._lineages[: self._width]).toarray() > 0

    def add(self, truth: np.ndarray, first: np.ndarray) -> None:
        """Both are `closed`: the labels, and the first topics."""
        for level in range(1, len(self._counts)):
            start, end = np.searchsorted(self._levels, [level, level + 1])
            wanted, given = truth[:, start:end], first[:, start:end]
            self._counts[level] += wanted.any(axis=1).sum(), (wanted & given).any(axis=1).sum()

    def scores(self, tags: TagCounts) -> list[LevelScores]:
        found = []
        for level, (documents, right) in enumerate(self._counts.tolist()):
            if documents and self._tree:
                own = tags.asked(self._levels == level)
                found.append(LevelScores(level, documents, right / documents, own.micro, own.macro))
        return found
