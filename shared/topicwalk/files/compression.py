"""Compressed files, known by their content."""

import os
import re
from collections import deque
from contextlib import ExitStack
from typing import IO, Any

from isal.isal_zlib import compress, decompress

from topicwalk.errors import InputError
from topicwalk.files.limits import Expansion
from topicwalk.files.streams import (
    BLOCK_BYTES,
    HEAD_BYTES,
    Pulled,
    Stream,
    at_most,
    buffered,
    damaged,
    head_of,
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
    ahead: deque[bytes | InputError] = deque()

    def unpack(size: int) -> bytes:
        with damaged(f"{kind} data", name):
            data = file.read(size)
        if expansion:
            expansion.add(len(data))
        return data

    def read(_: int) -> bytes:
        if ahead:
            if isinstance(block := ahead.popleft(), InputError):
                raise block
            return decompress(block)
        data = block = unpack(BLOCK_BYTES)
        try:
            while len(ahead) < _BLOCKS_AHEAD and _repeats(block) and (block := unpack(BLOCK_BYTES)):
                ahead.append(compress(block, 1))
        except InputError as error:
            ahead.append(error)
        return data

    return Pulled(at_most(read) if expansion else unpack)


def _repeats(block: bytes) -> bool:
    """Prose packs to a third."""
    return len(block) >= HEAD_BYTES and len(compress(block[-HEAD_BYTES:], 1)) < HEAD_BYTES // 20


def decompressor(stream: Stream, kind: Any) -> IO[bytes]:
    from xopen import xopen

    return xopen(stream, "rb", threads=0, format=kind)


class _Owner(Stream):
    """A stream that closes the ones beneath it."""

    def __init__(self, raw: Pulled, owned: ExitStack) -> None:
        super().__init__(raw, HEAD_BYTES)
        self._owned = owned

    def close(self) -> None:
        super().close()
        self._owned.close()


def open_compressed(source: str | os.PathLike[str] | IO[bytes], name: str = "") -> Stream:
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
            return _Owner(unpacked(file, kind, name), owned.pop_all())
        return _Owner(Pulled(stream.read), owned.pop_all())
