"""Compressed files, known by their content."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from typing import IO, Any

from isal.isal_zlib import compress, decompress

from topicwalk.errors import InputError
from topicwalk.files.limits import Expansion
from topicwalk.files.streams import (
    BLOCK_BYTES,
    HEAD_BYTES,
    Pulled,
    Stream,
    buffered,
    damaged,
    head_of,
    stream_of,
)

_SIGNATURES = re.compile(
    rb"(?P<gz>\x1f\x8b\x08)|(?P<bz2>BZh[1-9](?:1AY&SY|\x17rE8P))|(?P<xz>\xfd7zXZ\x00)"
    rb"|(?P<zst>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)"
)
_BLOCKS_AHEAD = 1024
_ENDING = re.compile(r"\.(gz|gzip|bz2|xz|zst|zstd)$", re.IGNORECASE)


def compression_of(head: bytes) -> str | None:
    match = _SIGNATURES.match(head)
    return match.lastgroup if match else None


def inner_name(name: str) -> str:
    return _ENDING.sub("", name)


def unpacked(
    file: IO[bytes], kind: str, name: str = "", expansion: Expansion | None = None
) -> Pulled:
    """What a decompressor gives, with its faults as `InputError` and its size counted.

    What repeats itself is unpacked ahead, and kept packed, so that input past the limit is
    refused at once and not when its rows have cost an hour.
    """

    def unpack(size: int) -> bytes:
        with damaged(f"{kind} data", name):
            data = file.read(size)
        if expansion:
            expansion.add(len(data))
        return data

    return stream_of(_looking_ahead(unpack)) if expansion else Pulled(unpack)


def _looking_ahead(unpack: Callable[[int], bytes]) -> Iterator[bytes]:
    while first := unpack(BLOCK_BYTES):
        ahead: list[bytes] = []
        block = first
        try:
            while len(ahead) < _BLOCKS_AHEAD and _repeats(block):
                ahead.append(compress(block := unpack(BLOCK_BYTES), 1))
        except InputError:  # The rows before damage are still good.
            yield from chain([first], map(decompress, ahead))
            raise
        yield from chain([first], map(decompress, ahead))


def _repeats(block: bytes) -> bool:
    """Prose packs to a third."""
    return len(block) >= HEAD_BYTES and len(compress(block[-HEAD_BYTES:], 1)) < HEAD_BYTES // 20


def decompressor(stream: Stream, kind: Any) -> IO[bytes]:
    from xopen import xopen

    return xopen(stream, "rb", threads=0, format=kind)


@contextmanager
def open_compressed(source: str | os.PathLike[str] | IO[bytes], name: str = "") -> Iterator[Stream]:
    """Open a plain, gz, bz2, xz or zst file, with no limit on its size.

    A file object is left open. Cut-off or damaged data raises an `InputError` that names the file.
    """
    with ExitStack() as owned:
        if isinstance(source, str | os.PathLike):
            name = name or os.fspath(source)
            source = owned.enter_context(open(source, "rb"))
        stream = buffered(Pulled(source.read))
        if kind := compression_of(head_of(stream)):
            file = owned.enter_context(decompressor(stream, kind))
            stream = buffered(unpacked(file, kind, name))
        yield stream
