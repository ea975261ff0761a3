"""Excel workbooks."""

import datetime
import sys
import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

from topicwalk.documents.columns import find_column, listing, text_candidates
from topicwalk.documents.header import SAMPLE_ROWS, Header, find_header
from topicwalk.documents.records import Position, Records, Request
from topicwalk.documents.trial_load import check_fits
from topicwalk.errors import ChoiceError, InputError
from topicwalk.extras import require
from topicwalk.files.compression import unpacked
from topicwalk.files.limits import Expansion
from topicwalk.files.streams import buffered, damaged, random_access, skip_to

_PIECE_ROWS = 256


def read_workbook(request: Request) -> Iterator[Records]:
    with random_access(request.stream) as file, damaged("workbook"):
        book = _open(file, request.name, request.expansion)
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


def sheets_of(path: Path) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """Each sheet's name and all its rows, for a table that holds no documents."""
    with path.open("rb") as file, damaged("workbook", str(path)):
        book = _open(file, str(path), Expansion(str(path), lambda: path.stat().st_size))
        for name in book.sheet_names:
            yield name, _rows(book.get_sheet_by_name(name, load_merged_cells=False))


def _open(file: IO[bytes], name: str, expansion: Expansion) -> Any:
    calamine = require("python_calamine", "documents")
    if file.read(2) == b"PK":
        archive = zipfile.ZipFile(file)
        for part in map(archive.open, archive.infolist()):  # For the limit alone.
            skip_to(buffered(unpacked(part, "zip", expansion=expansion)), sys.maxsize)
    check_fits(file, name, calamine)
    file.seek(0)
    try:
        return calamine.CalamineWorkbook.from_filelike(file)
    except calamine.PasswordError:
        raise InputError("the workbook needs a password; save a copy without one") from None


def _choose_sheet(book: Any, request: Request) -> tuple[Any, Header]:
    """The sheet that was asked for, or the only one that has a column of texts."""
    names, options = book.sheet_names, request.options
    if options.sheet is not None:
        if (name := find_column(names, options.sheet)) is None:
            raise ChoiceError(
                f"no sheet {options.sheet!r}; the sheets are {listing(names)}", "sheet", names
            )
        names = [name]
    tables, with_text = {}, []
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        blank = sheet.start[0] if sheet.start else 0
        rows = list(islice(_rows(sheet), blank, blank + SAMPLE_ROWS))
        if header := find_header(rows, options):
            header = header._replace(end=header.end + blank * (header.end > 0))
            tables[name] = sheet, header
            sample = Records(header.columns)
            for number, cells in islice(_body(sheet, header), blank + SAMPLE_ROWS):
                header.add(sample, number, cells)
            asked = options.text_fields
            if find_column(header.columns, *asked) if asked else text_candidates(sample):
                with_text.append(name)
    if not tables:
        raise InputError("the workbook has no header and no rows")
    chosen, *others = with_text or tables
    if others:
        raise ChoiceError(
            f"the documents could be on {listing([chosen, *others])}: choose with --sheet",
            "sheet",
            tables,
        )
    if len(tables) > 1:
        request.note(f"only the sheet {chosen!r} has texts; --sheet names another")
    return tables[chosen]


def _body(sheet: Any, header: Header) -> Iterator[tuple[int, list[str]]]:
    return islice(enumerate(_rows(sheet), 1), header.end, None)


def _rows(sheet: Any) -> Iterator[list[str]]:
    return (list(map(_text, row)) for row in (sheet.iter_rows() if sheet.start else ()))


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bool):
        return str(value).upper()
    return value.isoformat() if isinstance(value, datetime.date | datetime.time) else str(value)
