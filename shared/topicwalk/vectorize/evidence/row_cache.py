"""The rows of a sparse table, each computed when it is first needed."""

from collections.abc import Callable, Iterator
from threading import Lock

import numpy as np

from topicwalk.csr import Csr

_MOST_ITEMS = 4 << 20  # Then it starts afresh. Untouched pages take no memory.
_FEW = 32  # Computing so few rows costs mostly the call.
_PATIENCE = 8  # After so many such calls, each also computes a block of likely rows.


class RowCache:
    """Rows are only ever added behind those that a thread may be reading."""

    def __init__(
        self, size: int, compute: Callable[[np.ndarray], Csr], likely: Iterator[np.ndarray]
    ) -> None:
        """`likely` gives blocks of ids, those that are needed most often first."""
        self._size, self._compute, self._lock = size, compute, Lock()
        self._likely, self._small_calls = likely, 0
        self._clear(_MOST_ITEMS)

    def rows(self, ids: np.ndarray) -> tuple[Csr, np.ndarray]:
        """A table, and the row of each id in it."""
        with self._lock:
            rows = self._rows.take(ids)
            if np.count_nonzero(rows) < len(rows):
                missing = self._with_likely(np.unique(ids[rows == 0]))
                new = self._compute(missing)
                if self._table.offsets[self._count] + len(new.targets) > len(self._table.targets):
                    missing = np.unique(ids)
                    new = self._compute(missing)
                    self._clear(max(_MOST_ITEMS, len(new.targets)))
                self._append(missing, new)
                rows = self._rows.take(ids)
            return self._table, rows

    def _with_likely(self, missing: np.ndarray) -> np.ndarray:
        """Most single texts have a new word, and would each pay for a call."""
        self._small_calls += len(missing) <= _FEW
        if len(missing) > _FEW or self._small_calls <= _PATIENCE:
            return missing
        block = next(self._likely, None)
        return missing if block is None else np.union1d(missing, block[self._rows[block] == 0])

    def _clear(self, room: int) -> None:
        self._rows, self._count = np.zeros(self._size, np.int32), 1  # Row 0 stands for none.
        offsets = np.zeros(self._size + 2, np.int64)
        self._table = Csr(offsets, np.empty(room, np.int32), np.empty(room, np.float32))

    def _append(self, ids: np.ndarray, new: Csr) -> None:
        offsets, targets, weights = self._table
        start, count = offsets[self._count], self._count + len(ids)
        offsets[self._count : count + 1] = start + new.offsets
        targets[start : offsets[count]], weights[start : offsets[count]] = new[1:]
        self._rows[ids], self._count = np.arange(self._count, count), count
