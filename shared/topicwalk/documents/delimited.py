"""CSV and TSV."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from topicwalk.documents import limits
from topicwalk.documents.encoding import decode_part
from topicwalk.documents.header import ASKED, SAMPLE_ROWS, Header, find_header
from topicwalk.documents.records import Position, Records, Request
from topicwalk.documents.streams import BLOCK_BYTES, blocks, head_of, skip_to, split_lines
from topicwalk.errors import InputError

_SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n])"?[\r\n]', re.IGNORECASE)
_UNCLOSED = "a quote is not closed, or one inside a cell is not doubled"


class _Table(NamedTuple):
    """`lines` counts the header and all above it, `regular` the share of rows of its width."""

    header: Header
    lines: int
    delimiter: str
    padded: bool
    regular: float


class _Line(NamedTuple):
    offset: int
    number: int
    text: str | None  # None if past the size limit.


def read_csv(request: Request) -> Iterator[Records]:
    return _read(request, ",;\t|")


def read_tsv(request: Request) -> Iterator[Records]:
    return _read(request, "\t;,|")


def _read(request: Request, delimiters: str) -> Iterator[Records]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_DOCUMENT_BYTES))
    table = _find_table(request, delimiters)
    header, start = table.header, request.start
    if header.row and not start.offset:
        request.note(f"the header is on line {table.lines}; what stands above it is skipped")
    skip_to(request.stream, start.offset)
    lines = islice(_lines(request), max(table.lines - start.passed, 0), None)
    records = Records(header.columns, start=start)
    for line, cells in _Rows(lines, table):
        if line.offset - start.offset >= BLOCK_BYTES:
            yield records
            start = Position(line.offset, line.number - 1)
            records = Records(header.columns, start=start)
        if isinstance(cells, str):
            records.add_error(line.number, cells)
        else:
            header.add(records, line.number, cells)
    yield records


def _find_table(request: Request, delimiters: str) -> _Table:
    """Try each separator. The best has a header that we know and most rows of its width."""
    text = decode_part(head_of(request.stream)).removeprefix("\ufeff")
    if declared := _SEPARATOR_LINE.match(text):
        delimiters, text = declared[1], text[declared.end() - 1 :]
    tables = [table for each in delimiters if (table := _try_delimiter(text, each, request))]
    if not tables:
        raise InputError("the file has no header and no rows")
    return max(tables, key=_merit)


def _merit(table: _Table) -> tuple[float, ...]:
    """Under a wrong separator any file is one regular column, with its title as the header."""
    header = table.header
    splits = len(header.names) > 1
    return (
        header.score >= ASKED,
        splits and table.regular > 0.5,
        header.score,
        splits,
        table.regular,
    )


def _try_delimiter(text: str, delimiter: str, request: Request) -> _Table | None:
    lines = list(io.StringIO(text, newline=""))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    sample = [(row, reader.line_num) for row in islice(reader, SAMPLE_ROWS)]
    rows = [row for row, _ in sample]
    if (header := find_header(rows, request.options)) is None:
        return None
    width, end = len(header.names), sample[header.row][1]
    widths = [len(row) for row in rows[header.row :] if row]
    regular = widths.count(width) / len(widths)
    return _Table(header, end, delimiter, f"{delimiter} " in lines[end - 1], regular)


def _lines(request: Request) -> Iterator[_Line]:
    number = request.start.passed
    for offset, data in blocks(request.stream.read, request.start.offset):
        if data is None:
            number += 1
            yield _Line(offset, number, None)
        for line in split_lines(data or b""):
            number += 1
            yield _Line(offset, number, decode_part(line))
            offset += len(line)


class _Rows:
    """Each row's first line, with its cells or with what is wrong with it.

    A stray quote would swallow the rows after it. So when a row fails, only its first line is
    given up, and the others are read again.
    """

    def __init__(self, lines: Iterator[_Line], table: _Table) -> None:
        self._lines = lines
        self._table = table
        self._width = len(table.header.names)
        self._taken: list[_Line] = []
        self._again: deque[_Line] = deque()
        self._reread = 0

    def __iter__(self) -> Iterator[tuple[_Line, list[str] | str]]:
        while True:
            try:
                for cells in self._parse(self._feed(), strict=True):
                    if len(self._taken) > 1 and self._are_whole_rows():
                        raise csv.Error
                    yield self._taken[0], cells
                    self._taken.clear()
                return
            except csv.Error:
                yield self._give_up_a_line()

    def _parse(self, lines: Iterator[str], strict: bool) -> Iterator[list[str]]:
        table = self._table
        return csv.reader(
            lines, delimiter=table.delimiter, skipinitialspace=table.padded, strict=strict
        )

    def _feed(self) -> Iterator[str]:
        taken, again = self._taken, self._again
        while line := (again.popleft() if again else next(self._lines, None)):
            taken.append(line)
            if line.text is None or line.offset - taken[0].offset > limits.MAX_DOCUMENT_BYTES:
                raise csv.Error
            yield line.text

    def _are_whole_rows(self) -> bool:
        """TSV is often written with no quoting, and two stray quotes then look like one cell."""
        if self._table.delimiter != "\t" or self._width == 1:
            return False
        return all((line.text or "").count("\t") == self._width - 1 for line in self._taken)

    def _give_up_a_line(self) -> tuple[_Line, list[str] | str]:
        first, *rest = self._taken
        span = self._taken[-1].offset - first.offset
        self._taken.clear()
        self._again.extendleft(reversed(rest))
        self._reread += len(rest)
        if self._reread > 1_000_000 + 20 * (first.number + len(self._again)):
            raise InputError(f"line {first.number}: {_UNCLOSED}, as on many lines before")
        if first.text is None:
            return first, limits.TOO_LARGE
        if span > limits.MAX_DOCUMENT_BYTES:
            return first, f"{_UNCLOSED}, or the row is {limits.TOO_LARGE}"
        text = first.text.rstrip("\r\n")
        for cells in (text.split(self._table.delimiter), next(self._parse(iter([text]), False))):
            if len(cells) == self._width:
                return first, cells
        return first, _UNCLOSED
