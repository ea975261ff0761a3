"""Blanking out addresses and tags, which say nothing of a text's subject.

Every code point is replaced by one, so offsets stay the user's own. A character reference gives
its character, padded with soft hyphens, which no token sees. No library keeps offsets so, and
Python's regular expressions take longer than all the rest of a classification.
"""

from html.entities import name2codepoint

import numpy as np

from topicwalk.jit import inner, leaf
from topicwalk.strings import Strings


def _key(name: str) -> int:
    return int.from_bytes(name.encode())


_REFERENCES = np.array(sorted((_key(n), c) for n, c in {**name2codepoint, "apos": 39}.items()))
_INLINE = np.array([_key(name) for name in ("a", "b", "i", "u", "em", "strong", "span", "font")])
_SCRIPT, _STYLE, _WWW, _MAILTO = map(_key, ("script", "style", "www.", "mailto:"))
_SCRIPT_END, _STYLE_END, _COMMENT, _COMMENT_END = map(_key, ("/script>", "/style>", "<!--", "-->"))
_ENDINGS = np.array([_key(name) for name in ("com", "org", "net", "gov", "edu", "info")])
_SPACE, _BAR, _DOT, _SLASH, _COLON, _AT, _AND, _OPEN, _CLOSE, _DASH, _BANG = b" |./:@&<>-!"
_SHORT = 1 << 16
_LONGEST_TAG = 1 << 20  # Images are written into tags.

_LETTER, _DIGIT, _HOST, _MAILBOX, _SIGNAL, _ENDS_ADDRESS = (1 << bit for bit in range(6))
_CLASSES = np.zeros(256, np.uint8)
_CLASSES[[*range(65, 91), *range(97, 123)]] = _LETTER | _HOST | _MAILBOX
_CLASSES[48:58] = _DIGIT | _HOST | _MAILBOX
_CLASSES[list(b".-")] = _HOST | _MAILBOX
_CLASSES[[*b"_+%", *range(0x80, 0xE0)]] = _MAILBOX
_CLASSES[list(b"<&@/.")] |= _SIGNAL
_CLASSES[[*range(33), *b'"<>', *range(0xE0, 256)]] |= _ENDS_ADDRESS


@leaf
def _has_signal(text: np.ndarray) -> bool:
    """Without branches, so that it is read many bytes at a time."""
    found = np.uint8(0)
    for at in range(1, len(text)):
        byte, before = text[at], text[at - 1]
        signal = (before == _OPEN) | (before == _AND) | (byte == _AT) | (byte == _SLASH)
        found = np.uint8(found | signal | (byte == _DOT) & (before | 0x20 == 0x77))
    return found != 0


@inner
def _run_end(text: np.ndarray, at: int, classes: int) -> int:
    while at < len(text) and _CLASSES[text[at]] & classes:
        at += 1
    return at


@inner
def _run_start(text: np.ndarray, at: int, floor: int, classes: int) -> int:
    while at > floor and _CLASSES[text[at - 1]] & classes:
        at -= 1
    return at


@inner
def _lowered(text: np.ndarray, start: int, end: int) -> int:
    """The `_key` of some bytes in lower case, or -1."""
    if start < 0 or end > len(text) or end - start > 8:
        return -1
    key = 0
    for at in range(start, end):
        key = key << 8 | text[at] | 0x20
    return key


@inner
def _is_among(key: int, keys: np.ndarray) -> bool:
    found = False
    for other in keys:
        found |= other == key
    return found


@inner
def _address_end(text: np.ndarray, at: int) -> int:
    while at < len(text) and not _CLASSES[text[at]] & _ENDS_ADDRESS:
        at += 1
    return at


@inner
def _is_host(text: np.ndarray, start: int, end: int, any_ending: bool) -> bool:
    """ "Node.js/React" and "ASP.NET/C#" are no addresses, and "t.co/x" and "bbc.co.uk/news" are."""
    ending = _run_start(text, end, start, _LETTER)
    if ending - start < 2 or text[ending - 1] != _DOT or end - ending < 2:
        return False
    key = _lowered(text, ending, end)
    country = end - ending == 2 and key != 0x6A73 and text[ending - 2] != _DOT
    return any_ending or (text[ending] >= 0x61 and (country or _is_among(key, _ENDINGS)))


@inner
def _address(text: np.ndarray, at: int, floor: int) -> tuple[int, int]:
    """The URL or e-mail address that has its telling sign at `at`, or an empty span."""
    byte = text[at]
    if byte == _SLASH and at > floor and text[at - 1] == _COLON:
        start = _run_start(text, at - 1, floor, _LETTER)
        if start < at - 1 and at + 1 < len(text) and text[at + 1] == _SLASH:
            return start, _address_end(text, at)
    elif byte == _SLASH:
        start = _run_start(text, at, floor, _HOST)
        if _is_host(text, start, at, np.bool_(False)):
            return start, _address_end(text, at)
    elif byte == _DOT and at - 3 >= floor and _lowered(text, at - 3, at + 1) == _WWW:
        alone = at == 3 or not _CLASSES[text[at - 4]] & _LETTER
        if alone and at + 1 < len(text) and _CLASSES[text[at + 1]] & (_LETTER | _DIGIT):
            return at - 3, _address_end(text, at)
    elif byte == _AT:
        start, end = _run_start(text, at, floor, _MAILBOX), _run_end(text, at + 1, _HOST)
        while text[start] & 0xC0 == 0x80:  # The end of a longer character.
            start += 1
        while text[end - 1] == _DOT or text[end - 1] == _DASH:
            end -= 1
        if start < at and _is_host(text, at + 1, end, np.bool_(True)):
            mailto = start - 7 >= floor and _lowered(text, start - 7, start) == _MAILTO
            return start - 7 * mailto, end
    return at, at


@inner
def _closer(text: np.ndarray, at: int, ending: int, size: int) -> int:
    """Where the next bytes with the key `ending` end, or -1."""
    for end in range(at + size, len(text) + 1):
        if text[end - 1] == _CLOSE and _lowered(text, end - size, end) == ending:
            return end
    return -1


@inner
def _tag(text: np.ndarray, at: int) -> tuple[int, int]:
    """The end of the tag at `at`, or `at`, and the key of its name. "a <b and c> d" has none."""
    first = at + 1 + (text[at + 1] == _SLASH or text[at + 1] == _BANG or text[at + 1] == 0x3F)
    if first == len(text) or not _CLASSES[text[first]] & _LETTER:
        return at, -1
    name_end = _run_end(text, first, _LETTER | _DIGIT)
    if name_end < len(text) and text[name_end] == _COLON:  # As in Word's <o:p>.
        name_end = _run_end(text, name_end + 1, _LETTER)
    end, assigns, bare = name_end, text[at + 1] == _BANG, True
    while end < min(len(text), at + _LONGEST_TAG) and text[end] != _CLOSE and text[end] != _OPEN:
        assigns |= text[end] == 0x3D
        bare &= text[end] == _SPACE or text[end] == _SLASH
        end += 1
    if end < len(text) and text[end] == _CLOSE and (bare or (assigns and text[name_end] <= _SPACE)):
        return end + 1, _lowered(text, first, name_end)
    return at, -1


@inner
def _reference(text: np.ndarray, at: int) -> tuple[int, int]:
    """The end of the character reference at `at`, or `at`, and its code point."""
    first = at + 1 + (text[at + 1] == 0x23)
    end = _run_end(text, first, _LETTER | _DIGIT)
    if not 0 < end - first <= 8 or end == len(text) or text[end] != 0x3B:
        return at, 0
    key, code = 0, 0
    base = 16 if text[first] | 0x20 == 0x78 else 10
    for place in range(first, end):
        key = key << 8 | text[place]
        digit = text[place] - 48 if text[place] < 58 else (text[place] | 0x20) - 87
        code = code * base + digit if digit < base else 0
    if first == at + 1:
        code = 0
        for row in range(len(_REFERENCES)):
            code += _REFERENCES[row, 1] * (_REFERENCES[row, 0] == key)
        if not code:
            return at, 0
    return end + 1, code if 0 < code < 0xD800 else _SPACE


@inner
def _write(out: np.ndarray, at: int, code: int) -> int:
    size = 1 if code < 0x80 else 2 if code < 0x800 else 3
    out[at] = code if size == 1 else 0xFF00 >> size & 0xFF | code >> 6 * (size - 1)
    for place in range(1, size):
        out[at + place] = 0x80 | code >> 6 * (size - 1 - place) & 0x3F
    return at + size


@inner
def _copy(text: np.ndarray, start: int, end: int, out: np.ndarray, at: int) -> int:
    part, room = text[start:end], out[at:]
    for place in range(len(part)):
        room[place] = part[place]
    return at + end - start


@inner
def _blank_text(text: np.ndarray, out: np.ndarray, written: int) -> int:
    done = at = 0
    comments = scripts = styles = True  # Until one is found to have no end.
    while at < len(text) - 1:
        if not _CLASSES[text[at]] & _SIGNAL:
            at += 1
            continue
        start, end, filler, code = at, at, _BAR, 0
        if text[at] == _AND:
            end, code = _reference(text, at)
        elif text[at] != _OPEN:
            start, end = _address(text, at, done)
        elif comments and _lowered(text, at, at + 4) == _COMMENT:
            end = max(at, _closer(text, at + 4, _COMMENT_END, 3))
            comments = end > at
        else:
            end, name = _tag(text, at)
            filler = _SPACE if _is_among(name, _INLINE) else _BAR
            if text[at + 1] != _SLASH and name == _SCRIPT and scripts:
                closed = _closer(text, end, _SCRIPT_END, 8)
                end, scripts = max(end, closed), closed > 0
            elif text[at + 1] != _SLASH and name == _STYLE and styles:
                closed = _closer(text, end, _STYLE_END, 7)
                end, styles = max(end, closed), closed > 0
        if end == start:
            at += 1
            continue
        written = _copy(text, done, start, out, written)
        done = at = end
        if code:
            written = _write(out, written, code)
            if (code == 39 or code == 0x2019) and _lowered(text, end, end + 1) == 0x74:
                written = _copy(text, end, end + 1, out, written)  # "don't" is one token.
                done = at = end + 1
        for place in range(start + (code > 0), end):
            if text[place] & 0xC0 != 0x80:
                written = _write(out, written, 0xAD if code else filler)
    return _copy(text, done, len(text), out, written)


@leaf
def _blank(data: np.ndarray, offsets: np.ndarray, out: np.ndarray, ends: np.ndarray) -> None:
    for row in range(len(offsets) - 1):
        text = data[offsets[row] : offsets[row + 1]]
        if _has_signal(text):
            ends[row + 1] = _blank_text(text, out, ends[row])
        else:
            ends[row + 1] = _copy(text, 0, len(text), out, ends[row])


def without_markup(texts: Strings) -> Strings:
    if len(texts.data) <= _SHORT and not _has_signal(texts.data):  # Then nothing more is compiled.
        return texts
    out, offsets = np.empty(2 * len(texts.data), np.uint8), np.zeros(len(texts) + 1, np.int64)
    _blank(texts.data, texts.offsets, out, offsets)
    return Strings(out[: offsets[-1]], offsets)
