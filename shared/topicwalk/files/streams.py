"""Byte streams: looking ahead, skipping, and cutting into blocks of whole records."""

import io
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any, NamedTuple

from topicwalk.errors import InputError, TopicwalkError
from topicwalk.files import limits

HEAD_BYTES = 64 << 10
BLOCK_BYTES = 1 << 20
_START_BYTES = 1_000

Stream = io.BufferedReader


@contextmanager
def damaged(kind: str, name: str = "") -> Iterator[None]:
    """Turn whatever a library raises about bad input into one message."""
    try:
        yield
    except (TopicwalkError, MemoryError):
        raise
    except Exception as error:
        problem = f"the {kind} is cut off or damaged ({error}); fetch or save it again"
        raise InputError(f"{name}: {problem}" if name else problem) from error


class Pulled(io.RawIOBase):
    """A stream over a `read` function. It fills every read, so pipes behave like files.

    It keeps its `failure`, which a parser would report as damage, or take for the end.
    """

    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read
        self.position = self.total = 0
        self.failure: Exception | None = None

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self.position

    def readinto(self, buffer: Any) -> int:
        if self.failure:
            raise self.failure
        view, size = memoryview(buffer), 0
        try:
            while size < len(view) and (data := self._read(len(view) - size)):
                view[size : size + len(data)] = data
                size += len(data)
        except Exception as error:
            self.failure = error
            raise
        self.position += size
        self.total += size
        return size


class Metered(Pulled):
    """A file's own bytes. It can seek if the file can."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file.read)
        self._file = file
        self._seekable = hasattr(file, "seekable") and file.seekable() and file.tell() == 0

    def seekable(self) -> bool:
        return self._seekable

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._file.seek(offset, whence)
        self.position = self._file.tell()
        return self.position


def stream_of(blocks: Iterable[bytes]) -> Pulled:
    filled, held = filter(None, blocks), io.BytesIO()

    def read(size: int) -> bytes:
        nonlocal held
        return held.read(size) or (held := io.BytesIO(next(filled, b""))).read(size)

    return Pulled(read)


def buffered(raw: io.RawIOBase) -> Stream:
    return io.BufferedReader(raw, HEAD_BYTES)


def head_of(stream: Stream) -> bytes:
    """The first bytes of a stream that has not been read yet. They stay to be read."""
    return stream.peek(HEAD_BYTES)


def with_whole_lines(stream: Stream) -> Stream:
    """The stream, with a longer head if a line fills most of the usual one."""
    head = head_of(stream)
    if len(head) - max(head.rfind(b"\n"), head.rfind(b"\r")) > HEAD_BYTES // 2:
        return io.BufferedReader(stream, limits.MAX_HEADER_BYTES)
    return stream


def skip_to(stream: Stream, offset: int) -> None:
    if stream.seekable():
        stream.seek(offset)
    while (left := offset - stream.tell()) > 0 and stream.read(min(left, BLOCK_BYTES)):
        pass


@contextmanager
def random_access(stream: Stream) -> Iterator[IO[bytes]]:
    """The stream itself if it can seek, or else a temporary copy."""
    if stream.seekable():
        yield stream
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy, BLOCK_BYTES)
        copy.seek(0)
        yield copy


class Block(NamedTuple):
    """Whole records. `data` is None in place of one record that is past the size limit."""

    offset: int
    data: bytes | None
    length: int


def line_ends(chunk: bytes) -> tuple[int, int]:
    """Where the first and the last line of `chunk` end, or -1."""
    if (first := chunk.find(b"\n")) >= 0:
        return first + 1, chunk.rfind(b"\n") + 1
    if (first := chunk.find(b"\r", 0, -1)) >= 0:  # A final \r may be half of a \r\n.
        return first + 1, chunk.rfind(b"\r", 0, -1) + 1
    return -1, -1


def blocks(
    read: Callable[[int], bytes],
    offset: int,
    boundaries: Callable[[bytes], tuple[int, int]] = line_ends,
) -> Iterator[Block]:
    """Cut what `read` gives at the boundaries of records, holding no more than the limit."""
    held: list[bytes | memoryview] = []
    size = 0
    while chunk := read(BLOCK_BYTES):
        first, last = boundaries(chunk)
        view = memoryview(chunk)
        if first < 0:
            size += len(chunk)
            held = [*held, chunk] if size <= limits.MAX_DOCUMENT_BYTES else []
            continue
        if len(chunk) < BLOCK_BYTES:  # The end.
            last = len(chunk)
        if size + first > limits.MAX_DOCUMENT_BYTES:
            yield Block(offset, None, size + first)
            yield Block(offset + size + first, chunk[first:last], last - first)
        else:
            yield Block(offset, b"".join([*held, view[:last]]), size + last)
        offset += size + last
        held, size = [view[last:]], len(chunk) - last
    if size:
        yield Block(offset, b"".join(held) if size <= limits.MAX_DOCUMENT_BYTES else None, size)


def blocks_at(stream: Stream, offset: int, start: re.Pattern[bytes]) -> Iterator[Block]:
    """Blocks of records whose first line `start` finds, with the line break before it."""

    def read(size: int) -> bytes:
        chunk = stream.read(size) + stream.readline(_START_BYTES)
        ahead = stream.peek(_START_BYTES)[:_START_BYTES]
        found = start.finditer(b"".join([b"\n", chunk, ahead]))
        starts[:] = [each.start() for each in found if each.start() < len(chunk)] or [-1]
        return chunk

    starts: list[int] = []
    skip_to(stream, offset)
    return blocks(read, offset, lambda _: (starts[0], starts[-1]))


def blank_lines(data: bytes | None) -> int:
    """How many lines a block of nothing else has. Millions of them pack into a few bytes."""
    if not data or not data.isspace():
        return 0
    return data.count(b"\n") + data.count(b"\r") - data.count(b"\r\n")


def split_lines(data: bytes) -> list[bytes]:
    """Like `splitlines`, which is several times slower on long lines."""
    return data.splitlines(keepends=True) if b"\r" in data else io.BytesIO(data).readlines()
