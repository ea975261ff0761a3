"""A small memory of what one text has said, which a newer entry may overwrite.

Its last row numbers the text, so moving on to the next text clears nothing.
"""

import numpy as np

from topicwalk.jit import inner

_SIZE = 1024
NOTHING = -2


def new_memory() -> np.ndarray:
    return np.zeros((_SIZE + 1, 2), np.int64)


@inner
def forget(memory: np.ndarray) -> None:
    memory[_SIZE, 0] += 1


@inner
def _cell(memory: np.ndarray, kind: int, key: int) -> tuple[np.int64, np.int64]:
    """Where a key is kept, and the tag that tells it from other keys and from other texts' keys."""
    scattered = (np.int64(key) * 4 + kind) * 0x2545F4914F6CDD1D
    return scattered >> 40 & _SIZE - 1, scattered + memory[_SIZE, 0]


@inner
def remember(memory: np.ndarray, kind: int, key: int, value: int) -> None:
    cell, tag = _cell(memory, kind, key)
    memory[cell, 0] = tag
    memory[cell, 1] = value


@inner
def recall(memory: np.ndarray, kind: int, key: int) -> int:
    cell, tag = _cell(memory, kind, key)
    return memory[cell, 1] if memory[cell, 0] == tag else NOTHING
