"""Excel workbooks."""

import datetime
import re
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from topicwalk.documents.columns import find_column, listing
from topicwalk.documents.header import SAMPLE_ROWS, Header, find_header
from topicwalk.documents.office import read_part
from topicwalk.documents.records import Position, Records, Request
from topicwalk.errors import InputError, LimitError
from topicwalk.extras import require
from topicwalk.files import limits
from topicwalk.files.streams import damaged, random_access

_CELL = re.compile(rb'\br="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')
_PIECE_ROWS = 256


def read_workbook(request: Request) -> Iterator[Records]:
    calamine = require("python_calamine", "documents")
    with random_access(request.stream) as file, damaged("workbook"):
        if zipfile.is_zipfile(file):
            _check_size(file, request)
        file.seek(0)
        try:
            book = calamine.CalamineWorkbook.from_filelike(file)
        except calamine.PasswordError:
            raise InputError("the workbook needs a password; save a copy without one") from None
        sheet, header = _choose_sheet(book, request)
        header = header._replace(names=[*header.names, *[""] * sheet.width])
        records = Records(header.columns, unit="row", start=Position())
        for number, cells in islice(enumerate(_rows(sheet), 1), header.row + 1, None):
            header.add(records, number, cells)
            request.expansion.add(sum(map(len, cells)))  # Any number of cells may share a string.
            if len(records.rows) == _PIECE_ROWS:
                yield records
                records = Records(header.columns, unit="row")
        yield records


def _check_size(file: IO[bytes], request: Request) -> None:
    """A sheet is loaded whole, as a rectangle, so one far-off cell could take all memory."""
    archive = zipfile.ZipFile(file)
    for name in archive.namelist():
        width = height = 0
        tail = b""
        for chunk in read_part(archive, name, request.expansion):
            if "sheets/" in name and (cells := _CELL.findall(tail + chunk)):
                width = max(width, *map(_column_number, {letters for letters, _ in cells}))
                height = max(height, *(int(row) for _, row in cells))
            tail = chunk[-200:]
        if width * height > limits.MAX_SHEET_CELLS:
            raise LimitError(
                f"{request.name}: a sheet spans {width:,} columns by {height:,} rows, past the "
                f"limit of {limits.MAX_SHEET_CELLS:,} cells; clear stray cells, or save it as CSV"
            )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def _choose_sheet(book: Any, request: Request) -> tuple[Any, Header]:
    """The sheet that was asked for, or the only one whose header says that it holds documents."""
    names, asked = book.sheet_names, request.options.sheet
    if asked is not None:
        if (name := find_column(names, asked)) is None:
            raise InputError(f"no sheet {asked!r}; the sheets are {listing(names)}")
        names = [name]
    sheets, headers = {}, {}
    for name in names:
        sheets[name] = book.get_sheet_by_name(name, load_merged_cells=False)
        if header := find_header(list(islice(_rows(sheets[name]), SAMPLE_ROWS)), request.options):
            headers[name] = header
    if not headers:
        raise InputError("the workbook has no header and no rows")
    candidates = (
        [name for name, header in headers.items() if header.score]
        or [name for name, header in headers.items() if len(header.columns) > 1]
        or list(headers)
    )
    if len(candidates) > 1:
        raise InputError(f"the documents could be on {listing(candidates)}: choose with --sheet")
    if len(headers) > 1:
        request.note(f"only the sheet {candidates[0]!r} is read; --sheet names another")
    return sheets[candidates[0]], headers[candidates[0]]


def _rows(sheet: Any) -> Iterator[list[str]]:
    if sheet.start is None:
        return iter([])
    return ([_text(value) for value in row] for row in sheet.iter_rows())


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bool):
        return str(value).upper()
    return value.isoformat() if isinstance(value, datetime.date | datetime.time) else str(value)
