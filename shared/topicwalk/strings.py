"""A column of strings that kernels can read."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

import numpy as np

from topicwalk.csr import gather, offsets_of

if TYPE_CHECKING:
    import pyarrow as pa

_SURROGATES = dict.fromkeys(range(0xD800, 0xE000), 0xFFFD)


def frozen(array: np.ndarray) -> np.ndarray:
    """A read-only view. Numba compiles a kernel again for each mix of writable and read-only."""
    if type(array) is np.ndarray and not array.flags.writeable:
        return array
    view = array.view(np.ndarray)
    view.flags.writeable = False
    return view


@dataclass(frozen=True, eq=False)
class Strings:
    """Valid UTF-8 in Arrow's layout: string `i` is `data[offsets[i]:offsets[i + 1]]`."""

    data: np.ndarray
    offsets: np.ndarray

    def __post_init__(self) -> None:
        object.__setattr__(self, "data", frozen(self.data))
        object.__setattr__(self, "offsets", frozen(self.offsets.astype(np.int64, copy=False)))

    @staticmethod
    def from_list(texts: Iterable[str]) -> Strings:
        texts = list(texts)
        try:
            encoded = list(map(str.encode, texts))
        except UnicodeEncodeError:  # One U+FFFD for each lone surrogate keeps every offset.
            encoded = [text.translate(_SURROGATES).encode() for text in texts]
        offsets = struct.pack(f"{len(texts) + 1}q", 0, *accumulate(map(len, encoded)))
        return Strings(np.frombuffer(b"".join(encoded), np.uint8), np.frombuffer(offsets, np.int64))

    @staticmethod
    def from_arrow(column: pa.Array | pa.ChunkedArray) -> Strings:
        """Share the column's bytes where possible. A null becomes the empty string."""
        import pyarrow as pa

        column = column.cast(pa.large_string())
        if isinstance(column, pa.ChunkedArray):
            column = column.combine_chunks()
        if column.null_count:
            column = column.fill_null("")
        if len(column) == 0:
            return Strings.from_list([])
        _, offsets, data = column.buffers()
        bounds = np.frombuffer(offsets, np.int64, len(column) + 1, column.offset * 8)
        return Strings(np.frombuffer(data or b"", np.uint8), bounds).slice(0, len(column))

    @staticmethod
    def concatenate(parts: Iterable[Strings]) -> Strings:
        columns = [Strings.from_list([]), *parts]
        lengths = np.concatenate([column.lengths() for column in columns])
        return Strings(np.concatenate([column.data for column in columns]), offsets_of(lengths))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        return str(self.data[self.offsets[index] : self.offsets[index + 1]].data, "utf-8")

    def __iter__(self) -> Iterator[str]:
        return iter(self.to_list())

    def lengths(self) -> np.ndarray:
        """In bytes."""
        return self.offsets[1:] - self.offsets[:-1]

    def slice(self, start: int, stop: int) -> Strings:
        offsets = self.offsets[start : stop + 1]
        return Strings(self.data[offsets[0] : offsets[-1]], offsets - offsets[0])

    def batches(self, size: int = 200_000) -> Iterator[Strings]:
        return (self.slice(start, start + size) for start in range(0, len(self), size))

    def take(self, ids: np.ndarray) -> Strings:
        if len(ids) > 100_000:  # Arrow needs no index per byte, but is slow to import.
            return Strings.from_arrow(self.to_arrow().take(ids))
        offsets, positions = gather(self.offsets, np.asarray(ids, np.int64))
        return Strings(self.data[positions], offsets)

    def matching(self, pattern: str) -> np.ndarray:
        """Which strings hold a match of the regular expression."""
        import pyarrow.compute as pc

        return pc.match_substring_regex(self.to_arrow(), pattern).to_numpy(zero_copy_only=False)

    def to_list(self) -> list[str]:
        data = self.data.tobytes()
        return [data[start:end].decode() for start, end in pairwise(self.offsets.tolist())]

    def to_arrow(self) -> pa.LargeStringArray:
        import pyarrow as pa

        return pa.LargeStringArray.from_buffers(
            len(self), pa.py_buffer(self.offsets), pa.py_buffer(self.data)
        )
