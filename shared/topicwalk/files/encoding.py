"""Bytes to text, by a rule and not by a guess.

A byte-order mark decides. Without one the text is UTF-8, and a byte that cannot be UTF-8 is
Windows-1252. Statistical detectors misread short Western files, and a whole UTF-8 file for the
sake of one stray byte.
"""

import codecs
import io
import re
from collections.abc import Callable

from topicwalk.errors import InputError
from topicwalk.files.streams import Pulled, Stream, at_most, buffered, head_of

_WINDOWS = "topicwalk-windows-1252"
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_STRAY_RUN = re.compile("[\udc80-\udcff]+")
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_WINDOWS, _as_windows)


def marked_encoding(head: bytes) -> str | None:
    return next((name for mark, name in _MARKS.items() if head.startswith(mark)), None)


def decode_part(data: bytes) -> str:
    """Decode part of a `text_stream`."""
    return data.decode("utf-8", _WINDOWS)


def decode_parts(parts: list[bytes]) -> list[str]:
    return [part.decode("utf-8", _WINDOWS) for part in parts]


def decode(data: bytes) -> str:
    """Decode a whole file."""
    name = marked_encoding(data)
    if name and name != "utf-8-sig":
        return data.decode(name, "replace")
    return decode_part(data.removeprefix(codecs.BOM_UTF8))


def text_stream(stream: Stream, encoding: str | None) -> Stream:
    """A stream for `decode_part`. UTF-8 stays as it is, so that it can still seek."""
    name = marked_encoding(head_of(stream)) or encoding
    if name is None or codecs.lookup(name).name in ("utf-8", "utf-8-sig"):
        return stream
    text = io.TextIOWrapper(stream, name, "replace", newline="")
    return buffered(Pulled(at_most(lambda size: text.read(size).encode(errors="replace"))))


def check_text(head: bytes, note: Callable[[str], None]) -> None:
    """Refuse what the rule would turn into nonsense: binary data, and other alphabets."""
    if len(_BINARY.findall(head)) > 4 + len(head) // 25:
        raise InputError(
            "this is binary data, not a document; if it is UTF-16 with no byte-order mark, "
            "say so with --encoding utf-16-le"
        )
    text = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode(head)
    runs = [len(run) for run in _STRAY_RUN.findall(text)]
    # Western words have an accent here and there. Other alphabets fill whole words.
    if sum(run for run in runs if run > 2) > max(11, sum(runs) / 2):
        raise InputError(
            "the text is neither UTF-8 nor Windows-1252; save it as UTF-8, or name its encoding, "
            "as in --encoding cp1251"
        )
    if runs:
        note("not UTF-8, so read as Windows-1252; --encoding names another encoding")
