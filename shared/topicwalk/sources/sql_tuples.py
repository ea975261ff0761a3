"""The compiled reader of the rows in INSERT statements."""

from typing import NamedTuple

import numpy as np

from topicwalk.jit import leaf

SKIP, NUMBER, TEXT, TITLE = range(4)
"""What to make of a column. A title is text with spaces for underscores."""

NEEDS_MORE, STATEMENT_ENDED, MALFORMED = range(3)

_QUOTE, _BACKSLASH, _COMMA, _OPEN, _CLOSE, _SEMICOLON, _SPACE, _UNDERSCORE = b"'\\,(); _"
_MINUS, _ZERO, _X, _N = b"-0xN"
_CUT, _BAD = -1, -2

_UNESCAPED = np.arange(256, dtype=np.uint8)
_UNESCAPED[list(b"0bnrtZ")] = list(b"\0\b\n\r\t\x1a")


class Columns(NamedTuple):
    """One row of `values` and of `data` for each wanted column, in the table's order.

    `values[c, row + 1]` is the row's number, or where its text ends in `data[c]`.
    """

    values: np.ndarray
    data: np.ndarray


@leaf
def read_rows(
    data: np.ndarray, at: int, kinds: np.ndarray, out: Columns, rows: int
) -> tuple[int, int, int]:
    """Add the rows of one statement from `at` on. Return why and where it stopped, and `rows`."""
    end = len(data)
    while at < end:
        byte = data[at]
        if byte == _OPEN:
            after = _read_row(data, at + 1, kinds, out, rows)
            if after < 0:
                return (NEEDS_MORE if after == _CUT else MALFORMED), at, rows
            at, rows = after, rows + 1
        elif byte == _SEMICOLON:
            return STATEMENT_ENDED, at + 1, rows
        elif byte == _COMMA or byte <= _SPACE:
            at += 1
        else:
            return MALFORMED, at, rows
    return NEEDS_MORE, at, rows


@leaf
def _read_row(data: np.ndarray, at: int, kinds: np.ndarray, out: Columns, row: int) -> int:
    end, wanted, last = len(data), 0, len(kinds) - 1
    for column in range(len(kinds)):
        kind = kinds[column]
        start = at
        at = _bare_end(data, at)
        if at < end and data[at] == _QUOTE:  # Perhaps after spaces or MySQL's `_binary`.
            start = at
            at = _string_end(data, at + 1)
        stop = at
        while at < end and data[at] <= _SPACE:
            at += 1
        if at >= end:
            return _CUT
        if data[at] != (_CLOSE if column == last else _COMMA):
            return _BAD
        at += 1
        if kind == NUMBER:
            out.values[wanted, row + 1] = _number(data, start, stop)
        elif kind != SKIP:
            size = out.values[wanted, row]
            out.values[wanted, row + 1] = _text(data, start, stop, kind, out.data[wanted], size)
        wanted += kind != SKIP
    return at


@leaf
def _bare_end(data: np.ndarray, at: int) -> int:
    position, end = np.uint64(at), np.uint64(len(data))  # Unsigned indices need no wrapping.
    while position < end:
        byte = data[position]
        if byte <= _COMMA and (byte == _COMMA or byte in (_CLOSE, _QUOTE)):
            break
        position += np.uint64(1)
    return np.int64(position)


@leaf
def _string_end(data: np.ndarray, at: int) -> int:
    """Just past the closing quote, or at least the end of the data."""
    position, end, one = np.uint64(at), np.uint64(len(data)), np.uint64(1)
    while position < end:
        byte = data[position]
        position += one
        if byte == _BACKSLASH:
            position += one
        elif byte == _QUOTE:
            if position == end or data[position] != _QUOTE:
                break
            position += one
    return np.int64(position)


@leaf
def _number(data: np.ndarray, start: int, stop: int) -> int:
    """NULL is -1, which no id is."""
    value, sign = 0, 1
    for at in range(np.uint64(start), np.uint64(stop)):
        digit = np.int64(data[at]) - _ZERO
        if 0 <= digit <= 9:
            value = value * 10 + digit
        elif data[at] == _MINUS:
            sign = -1
        elif data[at] == _N:
            return -1
    return sign * value


@leaf
def _text(data: np.ndarray, start: int, stop: int, kind: int, out: np.ndarray, size: int) -> int:
    """Unescape a quoted or hexadecimal string into `out[size:]`. NULL is empty."""
    underscore = _SPACE if kind == TITLE else _UNDERSCORE
    if data[start] == _QUOTE:
        at, last, one = np.uint64(start + 1), np.uint64(stop - 1), np.uint64(1)
        while at < last:
            byte = data[at]
            if byte in (_BACKSLASH, _QUOTE):
                at += one
                byte = _UNESCAPED[data[at]]
            out[np.uint64(size)] = underscore if byte == _UNDERSCORE else byte
            at, size = at + one, size + 1
    elif stop - start > 2 and data[start + 1] == _X:
        for pair in range(start + 2, stop - 1, 2):
            value = _hex(data[pair]) << 4 | _hex(data[pair + 1])
            out[size] = underscore if value == _UNDERSCORE else value
            size += 1
    return size


@leaf
def _hex(byte: int) -> int:
    return (byte & 15) + (9 if byte > 64 else 0)
