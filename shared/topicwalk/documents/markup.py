"""Compiled passes over `<row>` elements: find attributes, undo their escapes, drop their HTML.

lxml with Resiliparse reads a fifth as many posts a second (`benchmarks.reading`), which would
take a whole Stack Exchange dump more than twice as long to classify.
"""

from html.entities import name2codepoint

import numpy as np

from topicwalk.jit import inner, kernel

_LESS, _GREATER, _AMPERSAND, _SEMICOLON, _HASH, _SLASH, _EQUALS, _BANG = b"<>&;#/=!"
_QUOTE, _APOSTROPHE, _SPACE, _NEWLINE, _ZERO, _NINE, _A, _F, _X, _Z = b"\"' \n09afxz"
_LOWER = 0x20


def _key(name: str) -> int:
    """Up to eight ASCII characters as one number."""
    return int.from_bytes(name.encode(), "big")


_ROW, _COMMENT, _COMMENT_END = _key("<row"), _key("<!--"), _key("-->")
_LT, _GT = _key("lt"), _key("gt")
_INLINE = ("a", "b", "i", "em", "strong", "code", "span", "s", "u", "kbd", "sub", "sup", "strike")
_INLINE_TAGS = tuple(map(_key, _INLINE))
_NAMED = sorted((_key(name), code) for name, code in {**name2codepoint, "apos": 39}.items())
_KEYS, _CODES = (np.array(column, np.int64) for column in zip(*_NAMED, strict=True))


@inner
def _key_at(data: np.ndarray, start: int, stop: int) -> int:
    key = 0
    for i in range(start, min(stop, len(data))):
        key = (key << 8) | data[i]
    return key


@inner
def _skip_spaces(data: np.ndarray, i: int) -> int:
    while i < len(data) and data[i] <= _SPACE:
        i += 1
    return i


@inner
def _find(data: np.ndarray, i: int, stop: int, byte: int, other: int) -> int:
    while i < stop and data[np.uint64(i)] != byte and data[np.uint64(i)] != other:
        i += 1
    return i


@inner
def _name_index(
    data: np.ndarray, start: int, stop: int, names: np.ndarray, ends: np.ndarray
) -> int:
    for index in range(len(ends) - 1):
        if ends[index + 1] - ends[index] == stop - start:
            i = start
            while i < stop and data[i] == names[ends[index] + i - start]:
                i += 1
            if i == stop:
                return index
    return -1


@inner
def _attributes(
    data: np.ndarray, i: int, names: np.ndarray, ends: np.ndarray, spans: np.ndarray
) -> tuple[int, bool]:
    """Note where the named values of one element lie. Returns its end, and whether it is broken."""
    size = len(data)
    while True:
        start = i = _skip_spaces(data, i)
        if i == size or data[i] == _LESS:
            return i, True
        if data[i] in (_SLASH, _GREATER):
            return i, False
        while i < size and data[i] > _SPACE and data[i] not in (_EQUALS, _LESS):
            i += 1
        index = _name_index(data, start, i, names, ends)
        i = _skip_spaces(data, i)
        if i == size or data[i] != _EQUALS:
            return i, True
        i = _skip_spaces(data, i + 1)
        if i == size or data[i] not in (_QUOTE, _APOSTROPHE):
            return i, True
        stop = _find(data, i + 1, size, data[i], _LESS)
        if stop == size or data[stop] == _LESS:
            return stop, True
        if index >= 0:
            spans[index, 0], spans[index, 1] = i + 1, stop
        i = stop + 1


@kernel
def find_rows(
    data: np.ndarray, names: np.ndarray, ends: np.ndarray, most: int, in_comment: bool
) -> tuple[np.ndarray, np.ndarray, bool]:
    """For each row and name the span of its value, or zeros; and which rows are broken."""
    spans = np.zeros((most, len(ends) - 1, 2), np.int64)
    broken = np.zeros(most, np.bool_)
    i = count = 0
    while i < len(data):
        if in_comment:
            in_comment = _key_at(data, i, i + 3) != _COMMENT_END
        elif data[i] == _LESS:
            key = _key_at(data, i, i + 4)
            in_comment = key == _COMMENT
            if key == _ROW and (i + 4 == len(data) or data[i + 4] <= _SLASH):
                i, broken[count] = _attributes(data, i + 4, names, ends, spans[count])
                count += 1
                continue
        i += 1
    return spans[:count], broken[:count], in_comment


@inner
def _number(data: np.ndarray, start: int, stop: int) -> int:
    base = 16 if data[start] | _LOWER == _X else 10
    code = 0
    for i in range(start + (base == 16), stop):
        if _ZERO <= data[i] <= _NINE:
            code = code * base + data[i] - _ZERO
        elif base == 16 and _A <= data[i] | _LOWER <= _F:
            code = code * base + (data[i] | _LOWER) - _A + 10
        else:
            return -1
    return 0xFFFD if code == 0 or code > 0x10FFFF or 0xD800 <= code < 0xE000 else code


@inner
def _reference(data: np.ndarray, i: int, stop: int) -> tuple[int, int]:
    """The character that the `&` at `i` stands for, and where it ends. An unknown one stays."""
    limit = min(stop, i + 10)
    end = _find(data, i + 1, limit, _SEMICOLON, _SEMICOLON)
    if end == limit or end < i + 3:
        return _AMPERSAND, i + 1
    if data[i + 1] == _HASH:
        code = _number(data, i + 2, end)
        return (code, end + 1) if code >= 0 else (_AMPERSAND, i + 1)
    key = _key_at(data, i + 1, end)
    if key in (_LT, _GT):  # Most by far.
        return (_LESS if key == _LT else _GREATER), end + 1
    low, high = 0, len(_KEYS) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if _KEYS[middle] < key else (low, middle)
    return (_CODES[low], end + 1) if _KEYS[low] == key else (_AMPERSAND, i + 1)


@inner
def _put(out: np.ndarray, size: int, code: int) -> int:
    """Append a character in UTF-8. That is never longer than a reference to it."""
    extra = (code > 0x7F) + (code > 0x7FF) + (code > 0xFFFF)
    out[size] = ((0xFF80 >> extra) & 0xFF | (code >> 6 * extra)) if extra else code
    for place in range(extra):
        out[size + extra - place] = 0x80 | ((code >> 6 * place) & 0x3F)
    return size + extra + 1


@inner
def _unescape(data: np.ndarray, i: int, stop: int, out: np.ndarray, size: int) -> int:
    while i < stop:
        byte = data[np.uint64(i)]
        if byte == _AMPERSAND:
            code, i = _reference(data, i, stop)
            size = _put(out, size, code)
        else:
            out[np.uint64(size)] = byte
            size, i = size + 1, i + 1
    return size


@inner
def _is_inline(html: np.ndarray, start: int, stop: int) -> bool:
    key = 0
    for i in range(start + (html[start] == _SLASH), min(stop, start + 8)):
        if not _A <= html[i] | _LOWER <= _Z:
            break
        key = (key << 8) | html[i] | _LOWER
    return key in _INLINE_TAGS


@inner
def _strip_html(html: np.ndarray, stop: int, out: np.ndarray, size: int) -> int:
    """Append the text of `html[:stop]`. A tag that is not inline ends the line."""
    first, i = size, 0
    while i < stop:
        tag = _find(html, i, stop, _LESS, _LESS)
        size = _unescape(html, i, tag, out, size)
        if tag == stop:
            break
        end = _find(html, tag + 1, stop, _GREATER, _LESS)
        closed = end < stop and html[end] == _GREATER
        if closed and (_A <= html[tag + 1] | _LOWER <= _Z or html[tag + 1] in (_SLASH, _BANG)):
            if size > first and out[size - 1] != _NEWLINE and not _is_inline(html, tag + 1, end):
                size = _put(out, size, _NEWLINE)
            i = end + 1
        else:
            size, i = _put(out, size, _LESS), tag + 1
    while size > first and out[size - 1] <= _SPACE:
        size -= 1
    return size


@kernel
def values(data: np.ndarray, spans: np.ndarray, html: bool) -> tuple[np.ndarray, np.ndarray]:
    """The text of each span, end to end, and where each one ends."""
    out = np.empty(len(data), np.uint8)
    unescaped = np.empty(len(data), np.uint8)
    ends = np.empty(len(spans), np.int64)
    size = 0
    for row in range(len(spans)):
        start, stop = spans[row, 0], spans[row, 1]
        if html:
            length = _unescape(data, start, stop, unescaped, 0)
            size = _strip_html(unescaped, length, out, size)
        else:
            size = _unescape(data, start, stop, out, size)
        ends[row] = size
    return out[:size], ends
