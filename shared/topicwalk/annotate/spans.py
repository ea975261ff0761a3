"""Combining and comparing mentions by where they stand."""

import numpy as np

from topicwalk.batch import Mentions, Occurrences
from topicwalk.csr import NO_WEIGHTS, Csr, offsets_of
from topicwalk.jit import leaf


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


@leaf
def _copy_rows(source: Occurrences, rows: np.ndarray, to: np.ndarray, out: Occurrences) -> None:
    nodes, weighted = source.nodes, len(source.nodes.weights) > 0
    for at in range(len(rows)):
        place = out.nodes.offsets[to[at]]
        for item in range(nodes.offsets[rows[at]], nodes.offsets[rows[at] + 1]):
            out.nodes.targets[place] = nodes.targets[item]
            out.nodes.weights[place] = nodes.weights[item] if weighted else 1
            out.spans[place, 0], out.spans[place, 1] = source.spans[item, 0], source.spans[item, 1]
            place += 1


def replaced(found: Occurrences, parts: list[tuple[np.ndarray, Occurrences]]) -> Occurrences:
    """Each part has the numbers of some documents, and their new mentions."""
    if not parts or len(parts[0][0]) == found.nodes.size:
        return parts[0][1] if parts else found
    lengths, kept = found.nodes.lengths(), np.ones(found.nodes.size, bool)
    for rows, new in parts:
        lengths[rows], kept[rows] = new.nodes.lengths(), False
    offsets = offsets_of(lengths)
    nodes = Csr(offsets, np.empty(offsets[-1], np.int32), np.empty(offsets[-1], np.float32))
    out = Occurrences(nodes, np.empty((offsets[-1], 2), np.int32))
    _copy_rows(found, np.flatnonzero(kept), np.flatnonzero(kept), out)
    for rows, new in parts:
        _copy_rows(new, np.arange(len(rows)), rows, out)
    weighted = any(len(each.nodes.weights) for each in (found, *(new for _, new in parts)))
    return out if weighted else out._replace(nodes=nodes._replace(weights=NO_WEIGHTS))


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
