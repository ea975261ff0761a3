"""CSV and TSV."""

from collections.abc import Iterator
from itertools import chain

from topicwalk.documents.dialect import Dialect, csv, find_dialect
from topicwalk.documents.records import Position, Records, Request
from topicwalk.errors import InputError
from topicwalk.files import limits
from topicwalk.files.encoding import decode_part
from topicwalk.files.streams import Block, blank_lines, blocks, head_of, skip_to, split_lines

_END = Block(-1, b"", 0)
_UNCLOSED = "a quote is not closed, or one inside a cell is not doubled"


def read_table(request: Request) -> Iterator[Records]:
    table = find_dialect(head_of(request.stream), request.options)
    if table is None:
        raise InputError("the file has no header and no rows")
    header, start = table.header, request.start
    if header.doubt:
        raise InputError(header.doubt)
    if header.end > 1 and not start.offset:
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
        more = more and len(held) <= limits.MAX_ROW_LINES + length
        if more and size < min(2 * unfinished, limits.MAX_DOCUMENT_BYTES):
            continue  # So that a long row is not tried at every block.
        records = header.records("line", start)
        try:
            used = _add_rows(records, held, start.passed, table, more, request.options.format)
        except InputError:
            if records.rows:
                yield records
            raise
        held = held[used:]
        unfinished = sum(map(len, held))
        start, size = Position(start.offset + size - unfinished, start.passed + used), unfinished
        if data is None:
            start = Position(offset + length, start.passed + 1)
            records.add_error(start.passed, limits.TOO_LARGE)
        if records.rows or not more:
            yield records


def _add_rows(
    records: Records, raw: list[bytes], passed: int, table: Dialect, more: bool, format: str | None
) -> int:
    """Returns how many lines are used up. The rest start a row that `more` input may finish."""
    lines = list(map(decode_part, raw))
    if lines and not passed:
        lines[0] = lines[0].removeprefix("\ufeff")
    base = first = min(max(table.lines - passed, 0), len(lines))
    reader, add = table.reader(lines[base:]), table.header.add
    while first < len(lines):
        try:
            cells = next(reader)
        except csv.Error:
            cells = None
        end, number = base + reader.line_num, passed + first + 1
        if cells is None and more and end == len(lines) and _may_go_on(raw[first:]):
            break
        if cells is not None and (end - first == 1 or format == "csv"):
            add(records, number, [] if lines[first].isspace() else cells)
        elif _are_whole_rows(lines[first:end], table):
            if cells is not None and format != "tsv":
                raise InputError(
                    f"lines {number} to {passed + end} could be a row each, or one row with a "
                    "quoted cell: choose with --input-format tsv (a row each) or csv (one row)"
                )
            for at in range(first, end):
                add(records, passed + at + 1, lines[at].rstrip("\r\n").split("\t"))
        elif cells is not None:
            add(records, number, cells)
        elif end - first == 1:
            records.add_error(number, _UNCLOSED)
        else:
            raise InputError(
                f"line {number}: {_UNCLOSED}, or the row is past the limit of "
                f"{limits.MAX_ROW_LINES:,} lines or {limits.MAX_DOCUMENT_BYTES >> 20} MiB"
            )
        first = end
    return first


def _may_go_on(row: list[bytes]) -> bool:
    return len(row) <= limits.MAX_ROW_LINES and sum(map(len, row)) <= limits.MAX_DOCUMENT_BYTES


def _are_whole_rows(lines: list[str], table: Dialect) -> bool:
    """TSV is often written with no quoting, and a quote is then a character like any other."""
    tabs = len(table.header.names) - 1
    return table.delimiter == "\t" and all(
        line.count("\t") == tabs or (line.isspace() and "\t" not in line) for line in lines
    )
