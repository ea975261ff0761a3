"""The XML parts inside an Office file."""

import zipfile
from collections.abc import Iterator

from topicwalk.files.limits import Expansion

_CHUNK_BYTES = 1 << 20


def read_part(archive: zipfile.ZipFile, name: str, expansion: Expansion) -> Iterator[bytes]:
    """The part's bytes, counted against the limit on expansion."""
    entry = archive.getinfo(name)
    expansion.check(entry.file_size, entry.compress_size)
    with archive.open(entry) as part:
        while chunk := part.read(_CHUNK_BYTES):
            expansion.add(len(chunk))
            yield chunk
