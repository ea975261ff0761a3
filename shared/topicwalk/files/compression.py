"""Compressed files, known by their content."""

import os
import re
from collections import deque
from contextlib import ExitStack
from typing import IO, Any

from isal.isal_zlib import compress, decompress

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

    Suspect input is unpacked ahead, so that it is refused before its rows have cost hours.
    """
    ahead: deque[bytes] = deque()

    def unpack(size: int) -> bytes:
        with damaged(f"{kind} data", name):
            data = file.read(size)
        if expansion:
            expansion.add(len(data))
        return data

    def read(size: int) -> bytes:
        if not ahead:
            while expansion and expansion.is_suspect and len(ahead) < _BLOCKS_AHEAD:
                if not (data := unpack(BLOCK_BYTES)):
                    break
                ahead.append(compress(data, 1))
        return decompress(ahead.popleft()) if ahead else unpack(size)

    return Pulled(at_most(read))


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
