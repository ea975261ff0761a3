"""The weights of mentions, by which a phrase that comes n times counts the root of n times."""

import numpy as np

from topicwalk.csr import Csr
from topicwalk.jit import kernel

_FIRST_STEPS = np.diff(np.sqrt(np.arange(65))).astype(np.float32)


@kernel
def _damp(offsets: np.ndarray, nodes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    size = 1024 if len(offsets) > 2 else 16
    for text in range(len(offsets) - 1):
        while size < 2 * (offsets[text + 1] - offsets[text]) and size < 1 << 26:
            size *= 2
    slots = np.zeros((size, 3), np.int32)  # A text's number from 1, a node, and its count there.
    damped, mask = np.empty(len(nodes), np.float32), np.uint64(size - 1)
    for text in range(len(offsets) - 1):
        for at in range(np.uint64(offsets[text]), np.uint64(offsets[text + 1])):
            slot = np.uint64(nodes[at] * 0x9E3779B1 >> 12) & mask
            while (slots[slot, 0] > text) & (slots[slot, 1] != nodes[at]):
                slot = slot + np.uint64(1) & mask
            before = np.uint32(slots[slot, 2] * (slots[slot, 0] > text))
            slots[slot, 0], slots[slot, 1], slots[slot, 2] = text + 1, nodes[at], before + 1
            if before < len(_FIRST_STEPS):
                damped[at] = _FIRST_STEPS[before]
            else:
                damped[at] = np.sqrt(before + 1.0) - np.sqrt(before + 0.0)
    for at in range(len(weights)):
        damped[at] *= weights[at]
    return damped


def damped(mentions: Csr) -> Csr:
    return Csr(mentions.offsets, mentions.targets, _damp(*mentions))
