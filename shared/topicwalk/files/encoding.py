"""Bytes to text: UTF-8 with any stray byte as Windows-1252, unless chardet reads it otherwise."""

import codecs
import io
import re
from contextlib import suppress
from typing import Any

from topicwalk.errors import InputError
from topicwalk.files.streams import HEAD_BYTES, Metered, Stream, buffered, head_of, stream_of

_STRAY = "topicwalk-windows-1252"
_WORDS = re.compile(rb"[^\n]{1,200}+\S*+\s?")
_NOT_ASCII = bytes(range(128, 256))
_DECLARATION = re.compile(rb"<\?xml[^<>]*>|<meta[^<>]*charset[^<>]*>", re.IGNORECASE)


def _as_windows(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_STRAY, _as_windows)


def _telling(data: bytes) -> bytes:
    """chardet weighs only the start of what it is given, so ASCII must not fill that."""
    lines = [words for words in _WORDS.findall(data) if not words.isascii()]
    return b"".join(_DECLARATION.findall(data, 0, 4096) + lines)


def encoding_of(data: bytes) -> str:
    """chardet rules UTF-8 out for one stray byte, whatever its options, and garbles the rest."""
    valid = data.decode(errors="ignore")
    size = len(valid.encode())
    if len(data) - size <= size - len(valid) and b"\0" not in data:
        return "utf-8"
    import chardet

    data = data if b"\0" in data else _telling(data)  # UTF-16 has no ASCII to leave out.
    era = chardet.EncodingEra.MODERN_WEB
    if not (name := chardet.detect(data, encoding_era=era, prefer_superset=True)["encoding"]):
        raise InputError("this is binary data, not text; if it is text, name its --encoding")
    return "utf-8" if data.decode(name, "replace") == decode_part(data) else name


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


def is_marked(head: bytes) -> bool:
    return head.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def text_stream(stream: Stream, encoding: str | None) -> Stream:
    """A stream for `decode_part`. UTF-8 stays as it is, so that it can still seek."""
    head = head_of(stream)
    name = encoding if encoding and not is_marked(head) else encoding_of(head)
    if codecs.lookup(name).name in ("utf-8", "utf-8-sig"):
        return stream
    text = io.TextIOWrapper(stream, name, "replace", newline="")
    parts = iter(lambda: text.read(HEAD_BYTES).encode(errors="replace"), b"")
    return buffered(stream_of(parts))


class Watched(Metered):
    """A `text_stream` that stops if another encoding turns up after its head."""

    def __init__(self, stream: Stream) -> None:
        super().__init__(stream)
        self._read, self._seen, self._cut_off, self._is_sure = self._checked, b"", b"", False

    def _checked(self, size: int) -> bytes:
        data = self._file.read(size)
        if not (self._is_sure or (data.isascii() and not self._cut_off)):
            held = self._cut_off + data
            whole = (held.rstrip(_NOT_ASCII) if data else held) or held
            self._cut_off = held[len(whole) :]
            self._seen += _telling(whole).replace(b"\0", b"")  # The head showed it to be text.
            if (name := encoding_of(self._seen)) != "utf-8":
                raise InputError(
                    f"further down, the text is not UTF-8 and seems to be {name}: "
                    f"name its encoding, as in --encoding {name}"
                )
            has_utf8 = not self._seen.decode(errors="ignore").isascii()
            self._is_sure = has_utf8 or len(self._seen) > HEAD_BYTES
        return data
