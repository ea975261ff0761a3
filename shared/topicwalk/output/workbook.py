"""Results as an Excel workbook."""

import tempfile
from typing import Any

from topicwalk.errors import LimitError
from topicwalk.extras import require
from topicwalk.output.layout import Cell, Layout, decode_rows
from topicwalk.output.sink import Forward, Sink

# Excel's own limits.
MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CHARACTERS = 32_767
_MAX_EXACT = 10**15
_CUT = "… [cut: too long for a cell]"


class WorkbookWriter:
    """Text is written as text, so it is never a formula. A full sheet goes on in the next."""

    def __init__(self, file: Sink, layout: Layout) -> None:
        xlsxwriter = require("xlsxwriter", "documents")
        if len(layout.columns) > MAX_COLUMNS:
            raise LimitError(
                f"a sheet holds {MAX_COLUMNS:,} columns, and these results need "
                f"{len(layout.columns):,}; ask for fewer topics, or write Parquet"
            )
        self._layout = layout
        self._scratch = tempfile.TemporaryDirectory(prefix="topicwalk-")
        settings = {"constant_memory": True, "use_zip64": True, "tmpdir": self._scratch.name}
        self._book = xlsxwriter.Workbook(Forward(file), settings)
        self._bold = self._book.add_format({"bold": True})
        self._add_sheet()

    def write(self, lines: bytes) -> None:
        for result in decode_rows(lines):
            if self._row == MAX_ROWS:
                self._add_sheet()
            for column, cell in enumerate(self._layout.cells(result)):
                if cell is not None:
                    self._put(column, cell)
            self._row += 1

    def close(self) -> None:
        with self._scratch:
            self._book.close()

    def _add_sheet(self) -> None:
        number = len(self._book.worksheets()) + 1
        self._sheet = self._book.add_worksheet(f"results {number}" if number > 1 else "results")
        self._sheet.freeze_panes(1, 1)
        self._row = 0
        for column, name in enumerate(self._layout.columns):
            self._sheet.set_column(column, column, 12 if "score" in name else 20)
            self._put(column, name, self._bold)
        self._row = 1

    def _put(self, column: int, cell: Cell, style: Any = None) -> None:
        if isinstance(cell, bool):
            self._sheet.write_boolean(self._row, column, cell)
        elif isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < _MAX_EXACT):
            self._sheet.write_number(self._row, column, cell)
        else:
            self._sheet.write_string(self._row, column, fitted(str(cell)), style)


def fitted(text: str) -> str:
    """Text that a cell of a workbook can hold."""
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would copy it in as XML.
        text += " "
    if len(text) > MAX_CHARACTERS // 2:
        units = text.encode("utf-16-le")  # Excel counts these.
        if len(units) > 2 * MAX_CHARACTERS:
            return units[: 2 * (MAX_CHARACTERS - len(_CUT))].decode("utf-16-le", "ignore") + _CUT
    return text
