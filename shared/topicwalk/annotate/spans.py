"""Combining and comparing mentions by where they stand."""

from dataclasses import replace

import numpy as np

from topicwalk.batch import Mentions
from topicwalk.csr import Csr


def _positions(mentions: Mentions) -> np.ndarray:
    """Starts and ends that keep rising from one document to the next."""
    return mentions.spans + (mentions.nodes.sources().astype(np.int64) << 32)[:, None]


def merged(first: Mentions, second: Mentions) -> Mentions:
    """Both, in the order of the text. Names and errors are the first's."""
    order = np.argsort(np.concatenate([_positions(first), _positions(second)])[:, 0], kind="stable")
    both = first.nodes.followed_by(second.nodes)
    nodes = Csr(
        first.nodes.offsets + second.nodes.offsets, both.targets[order], both.weights[order]
    )
    return replace(first, nodes=nodes, spans=np.concatenate([first.spans, second.spans])[order])


def within(mentions: Mentions, marked: np.ndarray) -> np.ndarray:
    """Which mentions lie inside the span of a marked one, the marked included."""
    if not marked.any():
        return marked
    starts, ends = _positions(mentions).T
    reach = np.concatenate([[-1], np.maximum.accumulate(ends[marked])])
    return ends <= reach[np.searchsorted(starts[marked], starts, "right")]


def without(mentions: Mentions, dropped: np.ndarray) -> Mentions:
    return replace(mentions, nodes=mentions.nodes.where(~dropped), spans=mentions.spans[~dropped])
