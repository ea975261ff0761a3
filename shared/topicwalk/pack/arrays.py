"""Many arrays in one file, which is mapped into memory and never parsed."""

import hashlib
import mmap
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
import numpy as np

from topicwalk.csr import Csr
from topicwalk.strings import Strings, frozen

_ALIGNMENT = 64
_TRAILER = 8
_Index = dict[str, tuple[str, list[int], int]]


class ArrayWriter:
    """Writes each array at once, so that the caller need not keep it.

    The file ends in a JSON index of (dtype, shape, offset) by name, and that index's length.
    """

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._index: _Index = {}
        self._digest = hashlib.sha256()

    def add(self, name: str, value: Any) -> None:
        """Add an array, or the arrays of a `Strings` or a named tuple as `name.field`."""
        if isinstance(value, np.ndarray):
            self._write(bytes(-self._file.tell() % _ALIGNMENT))
            self._index[name] = (value.dtype.str, list(value.shape), self._file.tell())
            self._write(np.ascontiguousarray(value).reshape(-1).view(np.uint8).data)
        else:
            fields = vars(value) if isinstance(value, Strings) else value._asdict()
            for field, part in fields.items():
                self.add(f"{name}.{field}", part)

    def finish(self) -> str:
        """Make the file durable, and return its SHA-256."""
        index = msgspec.json.encode(self._index)
        self._write(index + len(index).to_bytes(_TRAILER, "little"))
        self._file.flush()
        os.fsync(self._file.fileno())
        return self._digest.hexdigest()

    def _write(self, data: bytes | memoryview) -> None:
        self._file.write(data)
        self._digest.update(data)


class Arrays:
    """Read-only. All processes that open the same file share its pages."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            self._memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        size = int.from_bytes(self._memory[-_TRAILER:], "little")
        index = self._memory[-_TRAILER - size : -_TRAILER]
        self._index: Mapping[str, Any] = msgspec.json.decode(index, type=_Index)

    def __iter__(self) -> Iterator[str]:
        return iter(self._index)

    def __getitem__(self, name: str) -> np.ndarray:
        dtype, shape, offset = self._index[name]
        return np.ndarray(shape, dtype, self._memory, offset)

    def get(self, name: str, dtype: type, *columns: int) -> np.ndarray:
        """An array that the file lacks has no rows."""
        return self[name] if name in self._index else frozen(np.empty((0, *columns), dtype))

    def csr(self, name: str) -> Csr:
        return Csr(*(self[f"{name}.{field}"] for field in Csr._fields))

    def strings(self, name: str) -> Strings:
        return Strings(self[f"{name}.data"], self[f"{name}.offsets"])


def write_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    with path.open("wb") as file:
        writer = ArrayWriter(file)
        for name, value in arrays.items():
            writer.add(name, value)
        writer.finish()


def cached_arrays(key: str, make: Callable[[], Mapping[str, Any]]) -> Arrays:
    """One process makes them, and all map the same copy."""
    from topicwalk.cache import cached_file

    return Arrays(cached_file(key, lambda path: write_arrays(path, make())))
