"""Characters of wikitext, for the kernels: UTF-8, letter case, entities and names."""

from collections.abc import Callable
from html.entities import name2codepoint
from typing import Any

import numpy as np

from topicwalk.jit import inner

NEWLINE, SPACE, BANG, HASH, AMPERSAND, APOSTROPHE, HYPHEN, SLASH = b"\n !#&'-/"
COLON, SEMICOLON, LESS, GREATER, UNDERSCORE, BAR, STAR = b":;<>_|*"
OPEN_BRACKET, CLOSE_BRACKET, OPEN_BRACE, CLOSE_BRACE = b"[]{}"

_CASED = 0x2000  # Scripts beyond this have no letter case that matters to titles.
_GEORGIAN = range(0x10D0, 0x1100)  # MediaWiki leaves it alone, although Unicode has capitals.
_KEY_MASK = (1 << 40) - 1


def _case_table(change: Callable[[str], str]) -> np.ndarray:
    changed = (change(chr(code)) for code in range(_CASED))
    table = np.array([ord(text) if len(text) == 1 else code for code, text in enumerate(changed)])
    table[_GEORGIAN] = _GEORGIAN
    return table.astype(np.int64)


_LOWER, _UPPER = _case_table(str.lower), _case_table(str.upper)


def lookup_table(values: dict[str, int]) -> np.ndarray:
    """Names as `look_up` wants them: a row of sorted keys above a row of their values."""
    pairs = []
    for name, value in values.items():
        key = 0
        for character in name.replace(" ", ""):
            key = (key * 1_000_003 + ord(character)) & _KEY_MASK
        pairs.append((key, value))
    return np.ascontiguousarray(np.array(sorted(pairs), np.int64).T)


_ENTITIES = lookup_table({**name2codepoint, "apos": APOSTROPHE})


@inner
def extend_key(key: int, code: int) -> int:
    return (key * 1_000_003 + code) & _KEY_MASK


@inner
def look_up(table: np.ndarray, key: int, default: int) -> int:
    low, high = 0, table.shape[1]
    while low < high:
        middle = (low + high) // 2
        if table[0, middle] < key:
            low = middle + 1
        else:
            high = middle
    return table[1, low] if low < table.shape[1] and table[0, low] == key else default


@inner
def lower(code: int) -> int:
    return _LOWER[code] if code < _CASED else code


@inner
def upper(code: int) -> int:
    return _UPPER[code] if code < _CASED else code


@inner
def is_ascii_letter(byte: int) -> bool:
    return 97 <= (byte | 32) <= 122


@inner
def is_blank(code: int) -> bool:
    return code <= SPACE or code == 0xA0 or code == 0x3000 or 0x2000 <= code <= 0x200A


@inner
def read_code(data: np.ndarray, at: int) -> tuple[int, int]:
    """The code point at `at`, and where the next one starts."""
    first: Any = np.int64(data[at])
    if first < 0x80:
        return first, at + 1
    size = 2 if first < 0xE0 else 3 if first < 0xF0 else 4
    code = first & (0xFF >> (size + 1))
    for following in range(at + 1, at + size):
        code = code << 6 | (data[following] & 0x3F)
    return code, at + size


@inner
def write_code(out: np.ndarray, at: int, code: int) -> int:
    if code < 0x80:
        out[at] = code
        return at + 1
    size = 2 if code < 0x800 else 3 if code < 0x10000 else 4
    for following in range(at + size - 1, at, -1):
        out[following] = 0x80 | (code & 0x3F)
        code >>= 6
    out[at] = (0xFF00 >> size) & 0xFF | code
    return at + size


@inner
def read_entity(data: np.ndarray, at: int, end: int) -> tuple[int, int]:
    """Like `read_code` at an ampersand, which stands for itself unless it starts an entity."""
    close, key = at + 1, 0
    while close < min(end, at + 11) and data[close] not in (SEMICOLON, LESS):
        key = extend_key(key, np.int64(data[close]))
        close += 1
    if close == end or data[close] != SEMICOLON:
        return AMPERSAND, at + 1
    code = _number(data, at + 2, close) if data[at + 1] == HASH else look_up(_ENTITIES, key, 0)
    if code <= 0 or code > 0x10FFFF or 0xD800 <= code < 0xE000:
        return AMPERSAND, at + 1
    return code, close + 1


@inner
def _number(data: np.ndarray, start: int, end: int) -> int:
    base = 16 if data[start] | 32 == 120 else 10
    value = 0
    for at in range(start + (base == 16), end):
        byte: Any = np.int64(data[at])
        digit = byte - 48 if 48 <= byte <= 57 else (byte | 32) - 87 if byte > 64 else base
        if digit >= base:
            return 0
        value = value * base + digit
    return value
