"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple

from topicwalk.documents.header import ASKED, SAMPLE_ROWS, Header, find_header
from topicwalk.documents.records import Position, Records, Request
from topicwalk.errors import InputError
from topicwalk.files import limits
from topicwalk.files.encoding import decode_part, decode_parts
from topicwalk.files.streams import Block, blank_lines, blocks, head_of, skip_to, split_lines

_SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n])"?[\r\n]', re.IGNORECASE)
_END = Block(-1, b"", 0)
_UNCLOSED = "a quote is not closed, or one inside a cell is not doubled"


class _Table(NamedTuple):
    """`lines` counts the header and all above it, `regular` the share of rows of its width."""

    header: Header
    lines: int
    delimiter: str
    padded: bool
    regular: float

    def reader(self, lines: Iterable[str], strict: bool = True) -> Any:
        return csv.reader(
            lines, delimiter=self.delimiter, skipinitialspace=self.padded, strict=strict
        )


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
    held: list[bytes] = []
    size = unfinished = 0
    for offset, data, length in chain(blocks(request.stream.read, start.offset), [_END]):
        if not held and (blank := blank_lines(data)):
            start = Position(start.offset + length, start.passed + blank)
            continue
        held += split_lines(data or b"")
        size += len(data or b"")
        more = offset >= 0 and data is not None
        if more and size < 2 * unfinished:  # So that a long row is not tried at every block.
            continue
        records = Records(header.columns, start=start)
        used = _add_rows(records, held, start.passed, table, more)
        held = held[used:]
        unfinished = sum(map(len, held))
        start, size = Position(start.offset + size - unfinished, start.passed + used), unfinished
        if data is None:
            start = Position(offset + length, start.passed + 1)
            records.add_error(start.passed, limits.TOO_LARGE)
        if records.rows or not more:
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


def _add_rows(records: Records, raw: list[bytes], passed: int, table: _Table, more: bool) -> int:
    """Returns how many lines are used up. The rest start a row that `more` input may finish.

    A stray quote would swallow the rows after it. So when a row fails, only its first line is
    given up, and the others are read again.
    """
    lines = decode_parts(raw)
    first = min(max(table.lines - passed, 0), len(lines))
    patience = 1_000_000 + 20 * len(lines)
    while True:
        base, reader = first, table.reader(map(lines.__getitem__, range(first, len(lines))))
        with suppress(csv.Error):
            for cells in reader:
                end = base + reader.line_num
                if end - first > 1 and _are_whole_rows(lines[first:end], table):
                    break
                table.header.add(records, passed + first + 1, cells)
                first = end
            else:
                return len(lines)
        end = base + reader.line_num
        if more and end == len(lines) and _may_go_on(raw[first:]):
            return first
        if (patience := patience - (end - first)) < 0:
            raise InputError(f"line {passed + first + 1}: {_UNCLOSED}, as on many lines before")
        _add_alone(records, passed + first + 1, lines[first].rstrip("\r\n"), table)
        first += 1


def _may_go_on(row: list[bytes]) -> bool:
    return len(row) <= limits.MAX_ROW_LINES and sum(map(len, row)) <= limits.MAX_DOCUMENT_BYTES


def _are_whole_rows(lines: list[str], table: _Table) -> bool:
    """TSV is often written with no quoting, and two stray quotes then look like one cell."""
    tabs = len(table.header.names) - 1
    return table.delimiter == "\t" and tabs > 0 and all(line.count("\t") == tabs for line in lines)


def _add_alone(records: Records, number: int, line: str, table: _Table) -> None:
    """A line with a stray quote is a row all the same, if it has the right number of cells."""
    for cells in (line.split(table.delimiter), next(table.reader([line], strict=False))):
        if len(cells) == len(table.header.names):
            table.header.add(records, number, cells)
            return
    records.add_error(number, _UNCLOSED)
