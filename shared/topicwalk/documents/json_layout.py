"""Lays JSON out again with one item on each line, so that an array of any size can stream."""

from collections.abc import Callable

import numpy as np

from topicwalk.errors import InputError
from topicwalk.jit import kernel

_QUOTE, _BACKSLASH, _COMMA, _SPACE, _NEWLINE, _RETURN = b'"\\, \n\r'
_OPEN_ARRAY, _CLOSE_ARRAY, _OPEN_OBJECT, _CLOSE_OBJECT = b"[]{}"


class ItemLines:
    """No byte moves, so offsets stay those of the file."""

    def __init__(self, read: Callable[[int], bytes], in_array: bool) -> None:
        self._read = read
        self._state = (in_array, 0, False, False)

    def read(self, size: int) -> bytes:
        data = np.frombuffer(self._read(size), np.uint8).copy()
        self._state = _lay_out(data, *self._state)
        return data.tobytes()

    def check_end(self) -> None:
        if any(self._state):
            raise InputError("the JSON is cut off, or a bracket or quote in it is never closed")


@kernel
def _lay_out(
    data: np.ndarray, in_array: bool, depth: int, in_string: bool, escaped: bool
) -> tuple[bool, int, bool, bool]:
    """Line breaks inside an item become spaces, and the outer array's marks become line breaks."""
    for i in range(len(data)):
        byte = data[i]
        if byte in (_NEWLINE, _RETURN):
            data[i] = _SPACE if depth or in_string else _NEWLINE
        elif in_string:
            in_string = escaped or byte != _QUOTE
            escaped = byte == _BACKSLASH and not escaped
        elif byte == _QUOTE:
            in_string = True
        elif depth == 0 and byte in (_COMMA, _CLOSE_ARRAY if in_array else _OPEN_ARRAY):
            in_array ^= byte != _COMMA
            data[i] = _NEWLINE
        elif byte in (_OPEN_ARRAY, _OPEN_OBJECT):
            depth += 1
        elif byte in (_CLOSE_ARRAY, _CLOSE_OBJECT) and depth:
            depth -= 1
    return in_array, depth, in_string, escaped
