"""Entering a bzip2 file in the middle.

Its blocks are compressed one by one, whether it has one stream or many. Each starts with a mark of
48 bits, at any bit, and has a checksum. Wrapped as a stream of its own, it can be unpacked alone.
"""

import bz2
from collections import defaultdict
from collections.abc import Iterator
from typing import IO

import numpy as np

_BLOCK, _END = 0x314159265359, 0x177245385090
_MARK_BITS, _CHECKSUM_BITS = 48, 32
_WINDOW = 7  # Bytes that a mark can touch.
_READ_BYTES = 256 << 10
_LONGEST_BLOCK = 4 << 20
_TRIES = 3  # A mark turns up by chance in a block about once in 17 TB.


def _clues() -> dict[int, list[tuple[int, int, int]]]:
    """Two whole bytes of a mark, with their place in its window, its first bit, and the mark."""
    clues = defaultdict(list)
    for mark in _BLOCK, _END:
        for shift in range(8):
            window = (mark << 8 - shift).to_bytes(_WINDOW)
            for at in 1, 2:
                clues[int.from_bytes(window[at : at + 2], "little")].append((at, shift, mark))
    return clues


_CLUES = _clues()
_IS_CLUE = np.zeros(1 << 16, bool)
_IS_CLUE[list(_CLUES)] = True


def _marks_in(data: bytes) -> list[tuple[int, int]]:
    pairs = np.frombuffer(data, "<u2", len(data) // 2)
    found = []
    for index in np.flatnonzero(_IS_CLUE.take(pairs)).tolist():
        for at, shift, mark in _CLUES[int(pairs[index])]:
            start = 2 * index - at
            window = data[start : start + _WINDOW] if start >= 0 else b""
            if len(window) == _WINDOW and _low(int.from_bytes(window) >> 8 - shift, 48) == mark:
                found.append((8 * start + shift, mark))
    return sorted(found)


def _low(value: int, bits: int) -> int:
    return value & (1 << bits) - 1


class _Scan:
    """The marks from some byte on, by their bit in the file, and the bytes from the first."""

    def __init__(self, file: IO[bytes], start: int) -> None:
        file.seek(start)
        self._file, self._offset, self._data = file, start, b""
        self._marks: list[tuple[int, int]] = []

    def mark(self, index: int) -> tuple[int, int] | None:
        while index >= len(self._marks):
            if len(self._data) > _LONGEST_BLOCK or not (more := self._file.read(_READ_BYTES)):
                return None
            searched = max(len(self._data) - _WINDOW + 1, 0)
            self._data += more
            first = 8 * (self._offset + searched)
            self._marks += [(first + bit, mark) for bit, mark in _marks_in(self._data[searched:])]
        return self._marks[index]

    def advance(self, count: int) -> None:
        passed = self._marks[count - 1][0] // 8
        del self._marks[:count]
        passed = self._marks[0][0] // 8 if self._marks else passed
        self._offset, self._data = passed, self._data[passed - self._offset :]

    def bytes_from(self, byte: int) -> bytes:
        return self._data[byte - self._offset :]

    def unpack(self, start: int, stop: int) -> bytes | None:
        data = self._data[start // 8 - self._offset : (stop + 7) // 8 - self._offset]
        size = stop - start
        if size <= _MARK_BITS + _CHECKSUM_BITS:
            return None
        bits = _low(int.from_bytes(data) >> -stop % 8, size)
        checksum = _low(bits >> size - _MARK_BITS - _CHECKSUM_BITS, _CHECKSUM_BITS)
        ending, size = _END << _CHECKSUM_BITS | checksum, size + _MARK_BITS + _CHECKSUM_BITS
        stream = (bits << _MARK_BITS + _CHECKSUM_BITS | ending) << -size % 8
        try:
            return bz2.decompress(b"BZh9" + stream.to_bytes((size + 7) // 8))
        except (OSError, ValueError):
            return None


def blocks_from(file: IO[bytes], start: int) -> Iterator[tuple[int, bytes]]:
    """Each block that starts at this byte or later: its first byte, and its content.

    What does not unpack is passed over until the first block that does. From there on the blocks
    must follow each other, or OSError is raised. So damage is found by whoever comes from before.
    """
    scan, entered = _Scan(file, start), start == 0
    while found := scan.mark(0):
        bit, mark = found
        if mark == _END:
            if entered and not _has_next_stream(scan, bit):
                return
            scan.advance(1)
            continue
        for count in range(1, _TRIES + 1):
            following = scan.mark(count)
            if following and (data := scan.unpack(bit, following[0])) is not None:
                yield bit // 8, data
                scan.advance(count)
                entered = True
                break
        else:
            if entered:
                raise OSError(f"the block at byte {bit // 8:,} does not unpack")
            scan.advance(1)
    if entered:
        raise OSError("it ends before the end of its stream")


def _has_next_stream(scan: _Scan, bit: int) -> bool:
    """A little padding after the last stream is ignored, as bzip2 does."""
    end = (bit + _MARK_BITS + _CHECKSUM_BITS + 7) // 8
    following = scan.mark(1)
    if following and following[0] == 8 * (end + len(b"BZh9")):
        return True
    rest = scan.bytes_from(end - 1)
    if following or not 0 < len(rest) < _LONGEST_BLOCK // 2 or rest[1:2] == b"B":
        raise OSError(f"the stream that ends at byte {end:,} is cut off or followed by damage")
    return False
