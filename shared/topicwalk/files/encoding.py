"""Bytes to text."""

import codecs
import io
from contextlib import suppress
from typing import Any

from topicwalk.errors import InputError
from topicwalk.files.streams import Pulled, Stream, at_most, buffered, head_of

# The manual's rule for a stray byte in UTF-8, or for a first accent far down in ASCII.
_STRAY = "topicwalk-windows-1252"


def _as_windows(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_STRAY, _as_windows)


def encoding_of(data: bytes) -> str:
    """chardet would rule UTF-8 out for one stray byte, and garble all the rest."""
    valid = data.decode(errors="ignore")
    size = len(valid.encode())
    if len(data) - size <= size - len(valid) and b"\0" not in data:
        return "utf-8"
    import chardet

    found = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True, max_bytes=1 << 20
    )
    if found["encoding"] is None:
        raise InputError("this is binary data, not text; if it is text, name its --encoding")
    return found["encoding"]


def decode(data: bytes, declared: str | None = None) -> str:
    """Decode a whole file, page or message. What it declares counts if the bytes bear it out."""
    with suppress(LookupError, ValueError):
        if declared:  # Browsers and mail programs take Latin-1 for Windows-1252.
            name = codecs.lookup(declared).name
            return data.decode("cp1252" if name == "iso8859-1" else name).removeprefix("\ufeff")
    return data.decode(encoding_of(data), _STRAY).removeprefix("\ufeff")


def decode_part(data: bytes) -> str:
    """Decode part of a `text_stream`."""
    return data.decode("utf-8", _STRAY)


def decode_parts(parts: list[bytes]) -> list[str]:
    return [part.decode("utf-8", _STRAY) for part in parts]


def is_marked(head: bytes) -> bool:
    return head.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def text_stream(stream: Stream, encoding: str | None) -> Stream:
    """A stream for `decode_part`. UTF-8 stays as it is, so that it can still seek."""
    head = head_of(stream)
    name = encoding if encoding and not is_marked(head) else encoding_of(head)
    if codecs.lookup(name).name in ("utf-8", "utf-8-sig"):
        return stream
    text = io.TextIOWrapper(stream, name, "replace", newline="")
    return buffered(Pulled(at_most(lambda size: text.read(size).encode(errors="replace"))))
