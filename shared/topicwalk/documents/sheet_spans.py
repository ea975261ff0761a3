"""A sheet is loaded whole, as a rectangle, so one far-off cell could take all memory."""

import re
import zipfile
from collections.abc import Iterator
from typing import IO, NamedTuple
from xml.parsers import expat

from topicwalk.documents.office import read_part
from topicwalk.documents.records import Request
from topicwalk.errors import LimitError
from topicwalk.files import limits

_CELL = re.compile(rb"\br=[\"\']([A-Z]{1,3})(\d{1,9})[\"\'][^<>]*(?<!/)>")
_UNPLACED_CELL = re.compile(rb"<c(?: (?!r=)\w+=\"\w*\")*>")
_ROW = re.compile(rb'<row r="(\d{1,9})"')


class _Span(NamedTuple):
    width: int = 0
    height: int = 0
    filled: int = 0


def check_spans(file: IO[bytes], request: Request) -> None:
    archive, spanned, filled = zipfile.ZipFile(file), 0, 0
    for name in archive.namelist():
        measure = _open_document_spans if name == "content.xml" else _excel_spans
        for span in measure(read_part(archive, name, request.expansion)):
            spanned, filled = spanned + span.width * span.height, filled + span.filled
            most = min(limits.MAX_WORKBOOK_CELLS, limits.FREE_EMPTY_CELLS + 20 * filled)
            if spanned > most:
                raise LimitError(
                    f"{request.name}: a sheet spans {span.width:,} columns by {span.height:,} "
                    f"rows, which takes the workbook past its limit of {most:,} cells; clear "
                    "stray cells, or save it as CSV"
                )


def _excel_spans(chunks: Iterator[bytes]) -> list[_Span]:
    width = height = filled = 0
    tail = b""
    for chunk in chunks:
        if cells := _CELL.findall(tail + chunk):
            width = max(width, *map(_column_number, {letters for letters, _ in cells}))
            height = max(height, *(int(row) for _, row in cells))
        if _UNPLACED_CELL.search(chunk):  # Its place follows from its row and its neighbours.
            width = max(width, *(row.count(b"<c") for row in chunk.split(b"<row")))
            height = max([height, *map(int, _ROW.findall(tail + chunk))])
        tail, filled = chunk[-200:], filled + chunk.count(b"</c>") + chunk.count(b":c>")
    return [_Span(width, height, filled)]


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def _open_document_spans(chunks: Iterator[bytes]) -> list[_Span]:
    spans, row, column = [_Span()], 0, 0

    def enter(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column
        if tag == "table:table":
            spans.append(_Span())
            row = 0
        elif tag == "table:table-row":
            row, column = row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag.endswith("table-cell"):
            column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                spans[-1] = _Span(max(spans[-1].width, column), row, spans[-1].filled + 1)

    parser = expat.ParserCreate()
    parser.StartElementHandler = enter
    for chunk in chunks:
        parser.Parse(chunk)
    return spans
