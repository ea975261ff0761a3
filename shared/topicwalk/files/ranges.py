"""The whole records of one byte range of a file, plain or bzip2.

A range starts at the first delimiter that begins in it, and ends at the first that begins beyond
it. So the ranges of a file share out its records without knowing of each other.
"""

from collections.abc import Iterator
from typing import IO, NamedTuple

from topicwalk.files.streams import BLOCK_BYTES, HEAD_BYTES, damaged

_XML_ASIDES = ((b"<!--", b"-->"), (b"<![CDATA[", b"]]>"))


class Delimiter(NamedTuple):
    """Records are parted `offset` bytes into `mark`. In XML, a comment may hold a false one."""

    mark: bytes
    offset: int
    in_xml: bool = False


LINE = Delimiter(b"\n", 1)


class Asides:
    """Whether the XML that it was fed may end inside a comment or CDATA."""

    def __init__(self) -> None:
        self._open = [False] * len(_XML_ASIDES)
        self._tail = b""

    @property
    def is_open(self) -> bool:
        return any(self._open)

    def feed(self, data: bytes) -> None:
        for text in self._tail + data[:8], data:
            if self.is_open or b"<!" in text:
                for kind, (opening, closing) in enumerate(_XML_ASIDES):
                    opened = text.rfind(opening)
                    closed = text.find(closing, opened + len(opening) if opened >= 0 else 0) >= 0
                    self._open[kind] = (opened >= 0 or self._open[kind]) and not closed
        self._tail = (self._tail + data[-8:])[-8:]


class Range:
    """Iterate over it for the bytes. Afterwards `is_last` says whether they ran to the file's end.

    They also do when the closing delimiter may be a false one. The later ranges are then void.
    """

    def __init__(
        self, file: IO[bytes], start: int, stop: int, is_bzip2: bool, delimiter: Delimiter
    ) -> None:
        self._blocks = (_bzip2_blocks if is_bzip2 else _plain_blocks)(file, start, stop)
        self._is_first, self._delimiter = start == 0, delimiter
        self.is_last = False

    def __iter__(self) -> Iterator[bytes]:
        """Nothing at all if no record starts in the range."""
        mark, offset, in_xml = self._delimiter
        asides, started, held = Asides(), self._is_first, b""
        end = None  # Where in `held` the range ends, once that is known.
        for data, is_own in self._blocks:
            if end is None and not is_own:
                end = len(held)
            held += data
            if not started:
                at = held.find(mark)
                used = at + offset if at >= 0 else max(len(held) - len(mark) + 1, 0)
                if end is not None and end <= (at if at >= 0 else used):
                    return
                started, held, end = at >= 0, held[used:], end and max(end - used, 0)
                if not started:
                    continue
            at = -1 if end is None else held.find(mark, end)
            used = at + offset if at >= 0 else len(held) - (end is not None) * (len(mark) - 1)
            ready, held, end = held[: max(used, 0)], held[max(used, 0) :], _less(end, used)
            if in_xml:
                asides.feed(ready)
            yield ready
            if at >= 0 and not asides.is_open:
                return
            if at >= 0:
                break
        if started:
            self.is_last = True
            yield held
            yield from (data for data, _ in self._blocks)


def _less(end: int | None, used: int) -> int | None:
    return end and max(end - max(used, 0), 0)


def _plain_blocks(file: IO[bytes], start: int, stop: int) -> Iterator[tuple[bytes, bool]]:
    file.seek(start)
    while data := file.read(min(stop - start, BLOCK_BYTES) if start < stop else HEAD_BYTES):
        yield data, start < stop
        start += len(data)


def _bzip2_blocks(file: IO[bytes], start: int, stop: int) -> Iterator[tuple[bytes, bool]]:
    from topicwalk.files.bzip2 import blocks_from

    with damaged("bz2 data"):
        for byte, data in blocks_from(file, start):
            yield data, byte < stop
