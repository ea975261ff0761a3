"""Excel workbooks."""

import datetime
import zipfile
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Any

from topicwalk.documents.columns import find_column, listing, text_candidates
from topicwalk.documents.header import SAMPLE_ROWS, Header, find_header
from topicwalk.documents.office import read_part
from topicwalk.documents.records import Position, Records, Request
from topicwalk.documents.trial_load import check_fits
from topicwalk.errors import InputError
from topicwalk.extras import require
from topicwalk.files.streams import damaged, random_access

_PIECE_ROWS = 256


def read_workbook(request: Request) -> Iterator[Records]:
    calamine = require("python_calamine", "documents")
    with random_access(request.stream) as file, damaged("workbook"):
        if file.read(2) == b"PK":
            archive = zipfile.ZipFile(file)
            for name in archive.namelist():
                deque(read_part(archive, name, request.expansion), 0)  # For the limit alone.
        file.seek(0)
        check_fits(file, request.name, calamine)
        file.seek(0)
        try:
            book = calamine.CalamineWorkbook.from_filelike(file)
        except calamine.PasswordError:
            raise InputError("the workbook needs a password; save a copy without one") from None
        sheet, header = _choose_sheet(book, request)
        if header.doubt:
            raise InputError(header.doubt)
        records = header.records("row", Position())
        for number, cells in _body(sheet, header):
            header.add(records, number, cells)
            request.expansion.add(sum(map(len, cells)))  # Any number of cells may share a string.
            if len(records.rows) == _PIECE_ROWS:
                yield records
                records = header.records("row", None)
        yield records


def _choose_sheet(book: Any, request: Request) -> tuple[Any, Header]:
    """The sheet that was asked for, or the only one that has a column of texts."""
    names, options = book.sheet_names, request.options
    if options.sheet is not None:
        if (name := find_column(names, options.sheet)) is None:
            raise InputError(f"no sheet {options.sheet!r}; the sheets are {listing(names)}")
        names = [name]
    headers, with_text = {}, []
    for name in names:
        sheet = None  # Only one is in memory at a time.
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        blank = sheet.start[0] if sheet.start else 0
        rows = list(islice(_rows(sheet), blank, blank + SAMPLE_ROWS))
        if header := find_header(rows, options):
            headers[name] = header = header._replace(end=header.end + blank * (header.end > 0))
            sample = Records(header.columns)
            for number, cells in islice(_body(sheet, header), blank + SAMPLE_ROWS):
                header.add(sample, number, cells)
            asked = options.text_fields
            if find_column(header.columns, *asked) if asked else text_candidates(sample):
                with_text.append(name)
    if not headers:
        raise InputError("the workbook has no header and no rows")
    chosen, *others = with_text or headers
    if others:
        raise InputError(
            f"the documents could be on {listing([chosen, *others])}: choose with --sheet"
        )
    if len(headers) > 1:
        request.note(f"only the sheet {chosen!r} has texts; --sheet names another")
    if chosen != name:
        sheet = None
        sheet = book.get_sheet_by_name(chosen, load_merged_cells=False)
    return sheet, headers[chosen]


def _body(sheet: Any, header: Header) -> Iterator[tuple[int, list[str]]]:
    return islice(enumerate(_rows(sheet), 1), header.end, None)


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
