"""Where the rows of a CSV file end, without reading their cells."""

import numpy as np

from topicwalk.jit import leaf

_QUOTE, _SPACE, _NEWLINE, _RETURN = b'" \n\r'


@leaf
def last_row_end(data: np.ndarray, at: int, delimiter: int, padded: bool) -> int:
    """The last line feed after `at` that ends a row, plus one, or 0. It follows Python's `csv`."""
    size, last = len(data), 0
    while at < size:  # At the start of a cell.
        while padded and at < size and data[at] == _SPACE:
            at += 1
        ending = delimiter
        if at < size and data[at] == _QUOTE:
            while at < size and data[at] == _QUOTE:  # A doubled quote opens it again.
                at += 1
                while at < size and data[np.uint64(at)] != _QUOTE:
                    at += 1
                at += 1
            if at < size and data[at] != delimiter:
                ending = _NEWLINE  # The row's end, or a fault, which costs the rest of the line.
        while at < size:
            byte = data[np.uint64(at)]
            at += 1
            if byte == _NEWLINE:
                last = at
            if byte == ending or byte == _NEWLINE or byte == _RETURN:  # noqa: SIM109
                break
    return last
