"""Sparse tables in compressed row form."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array

NO_WEIGHTS = np.empty(0, np.float32)


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    """Where each run of the given lengths starts, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, dtype=np.int64, out=offsets[1:])
    return offsets


def gather(offsets: np.ndarray, ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The new offsets, and the old positions, of the items in runs `ids`."""
    starts = offsets[ids]
    lengths = offsets[1:][ids] - starts
    taken = offsets_of(lengths)
    return taken, np.repeat(starts - taken[:-1], lengths) + np.arange(taken[-1])


class Csr(NamedTuple):
    """Row `i` holds `targets[offsets[i]:offsets[i + 1]]`, with weights if there are any.

    It is a tuple so that kernels can take it whole. `size` is the number of rows.
    """

    offsets: np.ndarray
    targets: np.ndarray
    weights: np.ndarray = NO_WEIGHTS

    @classmethod
    def from_pairs(
        cls, sources: np.ndarray, targets: np.ndarray, size: int, weights: np.ndarray | None = None
    ) -> Csr:
        """Sort pairs into `size` rows. A repeated pair is kept once, its weights added up."""
        from scipy.sparse import csr_array

        values = np.ones(len(sources), bool) if weights is None else weights
        width = int(np.max(targets, initial=0)) + 1
        table = csr_array((values, (sources, targets)), shape=(size, width))
        return cls.from_scipy(table, weighted=weights is not None)

    @classmethod
    def from_scipy(cls, table: csr_array, weighted: bool = True) -> Csr:
        weights = table.data.astype(np.float32, copy=False) if weighted else NO_WEIGHTS
        return cls(
            table.indptr.astype(np.int64), table.indices.astype(np.int32, copy=False), weights
        )

    @classmethod
    def empty(cls, size: int) -> Csr:
        return cls(np.zeros(size + 1, np.int64), np.empty(0, np.int32))

    @property
    def size(self) -> int:
        return len(self.offsets) - 1

    def row(self, index: int) -> np.ndarray:
        return self.targets[self.offsets[index] : self.offsets[index + 1]]

    def row_weights(self, index: int) -> np.ndarray:
        return self.weights[self.offsets[index] : self.offsets[index + 1]]

    def lengths(self) -> np.ndarray:
        return self.offsets[1:] - self.offsets[:-1]

    def sources(self) -> np.ndarray:
        """The row of each target."""
        return np.arange(self.size, dtype=np.int32).repeat(self.lengths())

    def head(self, size: int) -> Csr:
        """A view of the first rows."""
        end = self.offsets[size]
        return Csr(self.offsets[: size + 1], self.targets[:end], self.weights[:end])

    def sums(self) -> np.ndarray:
        """The total weight of each row."""
        return np.bincount(self.sources(), self.weights, self.size)

    def take(self, ids: np.ndarray) -> Csr:
        offsets, positions = gather(self.offsets, ids)
        weights = self.weights[positions] if len(self.weights) else NO_WEIGHTS
        return Csr(offsets, self.targets[positions], weights)

    def where(self, keep: np.ndarray) -> Csr:
        """The same rows with only the targets that the mask marks."""
        weights = self.weights[keep] if len(self.weights) else NO_WEIGHTS
        return Csr(offsets_of(keep)[self.offsets], self.targets[keep], weights)

    def followed_by(self, other: Csr) -> Csr:
        return Csr(
            np.concatenate([self.offsets[:-1], other.offsets + self.offsets[-1]]),
            np.concatenate([self.targets, other.targets]),
            np.concatenate([self.weights, other.weights]),
        )

    def beside(self, other: Csr) -> Csr:
        """Each row, continued by the other table's."""
        order = np.arange(2 * self.size).reshape(2, -1).T.ravel()
        return self.followed_by(other).take(order)._replace(offsets=self.offsets + other.offsets)

    def transposed(self, size: int) -> Csr:
        """The table from targets to rows, where targets are below `size`."""
        return Csr.from_scipy(self.to_scipy(size).T.tocsr(), weighted=len(self.weights) > 0)

    def to_scipy(self, width: int) -> csr_array:
        from scipy.sparse import csr_array

        values = self.weights if len(self.weights) else np.ones(len(self.targets), np.float32)
        narrow = len(self.targets) < 2**31  # Or SciPy would copy the targets to 64 bits.
        offsets = self.offsets.astype(np.int32) if narrow else self.offsets
        return csr_array((values, self.targets, offsets), shape=(self.size, width))

    def ranked(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """New offsets, and the positions of each row's `count` heaviest. Lower targets win ties."""
        order = np.lexsort((self.targets, -self.weights, self.sources()))
        ranks = np.arange(len(order)) - np.repeat(self.offsets[:-1], self.lengths())
        return Csr(self.offsets, order).where(ranks < count)[:2]

    def strongest(self, count: int) -> Csr:
        """The `count` heaviest targets of each row, heaviest first."""
        offsets, order = self.ranked(count)
        return Csr(offsets, self.targets[order], self.weights[order])
