"""The extractor that needs only the pack."""

from dataclasses import replace

import numpy as np

from topicwalk.batch import Categorized, Mentions
from topicwalk.csr import Csr
from topicwalk.jit import kernel
from topicwalk.pack import Pack
from topicwalk.topics.definitions import MAX_ENTRIES


@kernel
def _distinct(targets: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The distinct nodes in the order of their first mention, and each mention's place there."""
    size = 16
    while size < 2 * min(len(targets), most):
        size *= 2
    slots = np.zeros(size, np.int32)
    nodes, places = np.empty_like(targets), np.empty_like(targets)
    count = 0
    for at in range(len(targets)):
        slot = targets[at] * 0x9E3779B1 >> 12 & size - 1
        while slots[slot] and nodes[slots[slot] - 1] != targets[at]:
            slot = slot + 1 & size - 1
        if not slots[slot]:
            nodes[count] = targets[at]
            count += 1
            slots[slot] = count
        places[at] = slots[slot] - 1
    return nodes[:count], places


@kernel
def _categories(
    nodes: np.ndarray, memberships: Csr, words: Csr
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    first_word = len(memberships.offsets) - 1
    starts = np.zeros(len(nodes), np.int64)
    offsets = np.zeros(len(nodes) + 1, np.int64)
    for at, node in enumerate(nodes):
        end = 0
        if 0 <= node < first_word:
            starts[at], end = memberships.offsets[node], memberships.offsets[node + 1]
        elif 0 <= node - first_word < len(words.offsets) - 1:
            starts[at], end = words.offsets[node - first_word], words.offsets[node - first_word + 1]
        offsets[at + 1] = offsets[at] + end - starts[at]
    targets, weights = np.empty(offsets[-1], np.int32), np.ones(offsets[-1], np.float32)
    for at, node in enumerate(nodes):
        for item in range(offsets[at], offsets[at + 1]):
            source = starts[at] + item - offsets[at]
            if node < first_word:
                targets[item] = memberships.targets[source]
            else:
                targets[item], weights[item] = words.targets[source], words.weights[source]
    return offsets, targets, weights


class PackExtractor:
    """Each of an article's categories has the weight 1, and a word's have the pack's weights."""

    def __init__(self, pack: Pack) -> None:
        self._pack = pack

    def extract(self, mentions: Mentions) -> Categorized:
        pack = self._pack
        most = pack.first_keyword + MAX_ENTRIES + len(mentions.names)
        nodes, places = _distinct(mentions.nodes.targets, most)
        local = replace(mentions, nodes=mentions.nodes._replace(targets=places))
        categories = Csr(*_categories(nodes, pack.memberships, pack.words))
        unknown = {"articles": len(mentions.names)} if mentions.names else {}
        return Categorized(local, nodes, categories, unknown=unknown)
