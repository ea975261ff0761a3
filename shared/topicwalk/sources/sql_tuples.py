"""The compiled reader of the rows in INSERT statements.

It takes eight bytes at a time, as one little-endian word. A loop over single bytes spends most of
its time on the processor's wrong guess about where each value ends.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from topicwalk.jit import inner, leaf

SKIP, NUMBER, TEXT, TITLE = range(4)
"""What to make of a column. A title is text with spaces for underscores."""

NEEDS_MORE, STATEMENT_ENDED, MALFORMED = range(3)

PADDING = b"\xff" * 16
"""Must follow the input and the room for output, so that a word may reach past their ends."""

_QUOTE, _BACKSLASH, _COMMA, _OPEN, _CLOSE, _SEMICOLON, _SPACE, _UNDERSCORE = b"'\\,(); _"
_MINUS, _ZERO, _X, _N = b"-0xN"
_CUT, _BAD = -1, -2
_PAD = len(PADDING)

_U = np.uint64  # An unsigned index spares the check for a negative one.
_signed: Any = np.int64
_ONES, _HIGH_BITS = _U(0x0101010101010101), _U(0x8080808080808080)

_UNESCAPED = np.arange(256, dtype=np.uint8)
_UNESCAPED[list(b"0bnrtZ")] = list(b"\0\b\n\r\t\x1a")


class Buffer(NamedTuple):
    """`words[i]` is `bytes[i : i + 8]`."""

    bytes: np.ndarray
    words: np.ndarray

    @staticmethod
    def over(data: np.ndarray) -> "Buffer":
        return Buffer(data, np.ndarray(len(data) - 7, _U, data, strides=(1,)))


@leaf
def read_rows(
    source: Buffer, at: int, kinds: np.ndarray, values: np.ndarray, texts: Buffer, rows: int
) -> tuple[int, int, int]:
    """Add the rows of one statement from `at` on. Return why and where it stopped, and `rows`.

    For the c-th wanted column, `values[c, row + 1]` is the row's number or the end of its text.
    """
    end = len(source.bytes) - _PAD
    while at < end:
        byte = source.bytes[_U(at)]
        if byte == _OPEN:
            after = _read_row(source, at + 1, end, kinds, values, texts, rows)
            if after < 0:
                return (NEEDS_MORE if after == _CUT else MALFORMED), at, rows
            at, rows = after, rows + 1
        elif byte == _COMMA or byte <= _SPACE:
            at += 1
        elif byte == _SEMICOLON:
            return STATEMENT_ENDED, at + 1, rows
        else:
            return MALFORMED, at, rows
    return NEEDS_MORE, at, rows


@inner
def _read_row(
    source: Buffer,
    at: int,
    end: int,
    kinds: np.ndarray,
    values: np.ndarray,
    texts: Buffer,
    row: int,
) -> int:
    data, wanted, last = source.bytes, 0, len(kinds) - 1
    for column in range(len(kinds)):
        kind, start = kinds[column], at
        size = values[_U(wanted), _U(row)] if kind >= TEXT else -1
        if data[_U(at)] != _QUOTE:
            at = _bare_end(source.words, at, end)
        if data[_U(at)] == _QUOTE:  # Perhaps after spaces or MySQL's `_binary`.
            at, size = _string(source, at + 1, end, texts, size)
        elif kind >= TEXT and at < end:
            size = _unhex(data, start, at, texts.bytes, size)
        stop, delimiter = at, _CLOSE if column == last else _COMMA
        while at < end and data[_U(at)] != delimiter:
            if data[_U(at)] > _SPACE:
                return _BAD
            at += 1
        if at >= end:
            return _CUT
        if kind != SKIP:
            values[_U(wanted), _U(row + 1)] = (
                _number(source, start, stop) if kind == NUMBER else size
            )
            wanted += 1
        at += 1
    return at


@inner
def _marks(word: np.uint64, byte: int) -> np.uint64:
    """Not 0 if the word holds the byte. Its lowest set bit is then in the first such place."""
    differences = word ^ _ONES * _U(byte)
    return (differences - _ONES) & ~differences & _HIGH_BITS


@inner
def _first(marks: np.uint64) -> int:
    return _signed(trailing_zeros(marks)) >> 3  # type: ignore[call-arg]


@inner
def _bare_end(words: np.ndarray, at: int, end: int) -> int:
    while at < end:
        word = words[_U(at)]
        marks = (word - _ONES * _U(_COMMA + 1)) & ~word & _HIGH_BITS  # Bytes up to the comma.
        if not marks:
            at += 8
            continue
        at += _first(marks)
        if words[_U(at)] & _U(0xFF) in (_U(_COMMA), _U(_CLOSE), _U(_QUOTE)):
            break
        at += 1
    return at


@inner
def _string(source: Buffer, at: int, end: int, texts: Buffer, size: int) -> tuple[int, int]:
    """Go past the closing quote. Unless `size` is negative, copy the text to there in `texts`."""
    while at < end:
        word = source.words[_U(at)]
        marks = _marks(word, _QUOTE) | _marks(word, _BACKSLASH)
        if size >= 0:
            texts.words[_U(size)] = word
        if not marks:
            at, size = at + 8, size + 8 * (size >= 0)
            continue
        at, size = at + _first(marks), size + _first(marks) * (size >= 0)
        following = source.bytes[_U(at + 1)]
        if source.bytes[_U(at)] == _QUOTE and following != _QUOTE:
            return at + 1, size
        if size >= 0:
            texts.bytes[_U(size)] = _UNESCAPED[following]
        at, size = at + 2, size + (size >= 0)
    return at, size


@inner
def _number(source: Buffer, start: int, stop: int) -> int:
    """Up to eight digits are added up in pairs, then in fours, then all."""
    if 0 < stop - start <= 8:
        digits = (source.words[_U(start)] ^ _ONES * _U(_ZERO)) << _U(64 - 8 * (stop - start))
        if not digits & _ONES * _U(0xF0):
            pairs = (digits * _U(10 << 8 | 1) >> _U(8)) & _U(0x00FF00FF00FF00FF)
            fours = (pairs * _U(100 << 16 | 1) >> _U(16)) & _U(0x0000FFFF0000FFFF)
            return _signed(fours * _U(10_000 << 32 | 1) >> _U(32))
    return _any_number(source.bytes, start, stop)


@inner
def _any_number(data: np.ndarray, start: int, stop: int) -> int:
    """NULL is -1, which no id is."""
    value, sign = 0, 1
    for at in range(start, stop):
        digit = _signed(data[at]) - _ZERO
        if 0 <= digit <= 9:
            value = value * 10 + digit
        elif data[at] == _MINUS:
            sign = -1
        elif data[at] == _N:
            return -1
    return sign * value


@inner
def _unhex(data: np.ndarray, start: int, stop: int, out: np.ndarray, size: int) -> int:
    """Text without quotes is hexadecimal, or NULL, which is empty."""
    if data[start] == _ZERO and data[start + 1] == _X:
        for at in range(start + 2, stop - 1, 2):
            high, low = data[at], data[at + 1]
            out[size] = (high + 9 * (high > 64)) << 4 | (low + 9 * (low > 64)) & 15
            size += 1
    return size


@leaf
def finish_text(data: np.ndarray, offsets: np.ndarray, is_title: bool) -> bool:
    """Put spaces into titles. Say whether each string starts with the start of a character."""
    for at in range(len(data) if is_title else 0):
        data[at] = _SPACE if data[at] == _UNDERSCORE else data[at]
    whole = True
    for start in offsets:
        whole &= start == len(data) or data[_U(start)] & 0xC0 != 0x80
    return whole
