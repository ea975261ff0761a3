"""The formats of results, and the ones that are text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import Protocol

from topicwalk.errors import OptionsError
from topicwalk.output.layout import Cell, Layout, decode_rows
from topicwalk.output.sink import Sink

MEDIA_TYPES = {
    "jsonl": "application/x-ndjson",
    "json": "application/json",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "parquet": "application/vnd.apache.parquet",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
FORMATS = tuple(MEDIA_TYPES)

# What a spreadsheet would run. A plain number is no formula. An apostrophe before such a start
# gets one more, so that reading can take exactly one away.
FORMULA = re.compile(r"'*(?![+-]\d+(?:\.\d+)?\Z)(?:[\t\r]|\s*[=+\-@])")


class Writer(Protocol):
    def write(self, lines: bytes) -> None:
        """Add results, given as whole JSON lines."""

    def close(self) -> None:
        """Finish the format. The file stays open."""


def guarded(cell: str) -> str:
    """A cell for a CSV file, which a spreadsheet will take as text."""
    return f"'{cell}" if FORMULA.match(cell) else cell


def format_of(name: str) -> str:
    ending = PurePath(re.sub(r"\.(gz|bz2|xz|zst)$", "", name)).suffix[1:].lower()
    ending = ending.replace("ndjson", "jsonl")
    if ending and ending not in FORMATS:
        endings = ", ".join(f".{each}" for each in FORMATS)
        raise OptionsError(f"{name}: results cannot be written as .{ending}; use one of {endings}")
    return ending or "jsonl"


def open_writer(format: str, file: Sink, layout: Layout) -> Writer:
    if format == "parquet":
        from topicwalk.output.parquet import ParquetWriter

        return ParquetWriter(file, layout)
    if format == "xlsx":
        from topicwalk.output.workbook import WorkbookWriter

        return WorkbookWriter(file, layout)
    if format in ("csv", "tsv"):
        return _Delimited(file, layout, "," if format == "csv" else "\t")
    if format not in FORMATS:
        raise OptionsError(f"format must be one of {', '.join(FORMATS)}, not {format!r}")
    return _JsonArray(file) if format == "json" else _JsonLines(file)


def convert(chunks: Iterable[bytes], format: str, layout: Layout) -> Iterator[bytes]:
    """The bytes of a file, made as they are asked for. A workbook comes only at the end."""
    buffer = io.BytesIO()
    writer = open_writer(format, buffer, layout)
    for lines in chunks:
        writer.write(lines)
        if buffer.tell():
            yield buffer.getvalue()
            buffer.truncate(buffer.seek(0))
    writer.close()
    if buffer.tell():
        yield buffer.getvalue()


class _JsonLines:
    def __init__(self, file: Sink) -> None:
        self._file = file

    def write(self, lines: bytes) -> None:
        self._file.write(lines)

    def close(self) -> None:
        """JSON Lines has no footer."""


class _JsonArray:
    def __init__(self, file: Sink) -> None:
        self._file = file
        self._started = False

    def write(self, lines: bytes) -> None:
        if lines:
            before = b",\n" if self._started else b"[\n"
            self._file.write(before + lines.rstrip().replace(b"\n", b",\n"))
            self._started = True

    def close(self) -> None:
        self._file.write(b"\n]\n" if self._started else b"[]\n")


class _Delimited:
    def __init__(self, file: Sink, layout: Layout, delimiter: str) -> None:
        self._file = file
        self._layout = layout
        self._delimiter = delimiter
        self._put([layout.columns])

    def write(self, lines: bytes) -> None:
        self._put(map(self._layout.cells, decode_rows(lines)))

    def close(self) -> None:
        """CSV has no footer."""

    def _put(self, rows: Iterable[Iterable[Cell]]) -> None:
        text = io.StringIO()
        csv.writer(text, delimiter=self._delimiter).writerows(
            [guarded(cell) if type(cell) is str else cell for cell in row] for row in rows
        )
        self._file.write(text.getvalue().encode())
