"""Combining and comparing mentions by where they stand."""

import numpy as np

from topicwalk.batch import Mentions, Occurrences


def positions(found: Occurrences) -> np.ndarray:
    """Starts and ends that keep rising from one document to the next."""
    return found.spans + (found.nodes.sources().astype(np.int64) << 32)[:, None]


def merged(first: Occurrences, second: Occurrences) -> Occurrences:
    """Both, in the order of the text."""
    order = np.argsort(np.concatenate([positions(first), positions(second)])[:, 0], kind="stable")
    both = first.nodes.followed_by(second.nodes)
    nodes = both._replace(
        offsets=first.nodes.offsets + second.nodes.offsets,
        targets=both.targets[order],
        weights=both.weights[order] if len(both.weights) else both.weights,
    )
    return Occurrences(nodes, np.concatenate([first.spans, second.spans])[order])


class Cover:
    """The stretches of a batch's texts that some mentions of articles and keywords take up."""

    def __init__(self, mentions: Mentions, articles: np.ndarray, keywords: np.ndarray) -> None:
        """`articles` and `keywords` mark those mentions."""
        marked = mentions.articles.where(articles), mentions.keywords.where(keywords)
        spans = np.concatenate(list(map(positions, marked)))
        self._starts, ends = spans[np.argsort(spans[:, 0])].T
        self._reach = np.concatenate([[-1], np.maximum.accumulate(ends)])

    def __bool__(self) -> bool:
        return len(self._starts) > 0

    def holds(self, found: Occurrences) -> np.ndarray:
        """Which mentions lie inside a marked one, the marked included."""
        starts, ends = positions(found).T
        return ends <= self._reach[np.searchsorted(self._starts, starts, "right")]
