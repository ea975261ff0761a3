import io
import struct
import zipfile
from pathlib import Path

import pytest

from support.reading import read, saved, workbook, zipped
from topicwalk.errors import LimitError
from topicwalk.files import limits


def test_a_far_off_cell_is_refused_before_the_sheet_is_loaded():
    rows = [["text"], *[[]] * 5000, {"XFD": "stray"}]
    with pytest.raises(LimitError, match="do not fit in memory"):
        read("a.xlsx", workbook(Data=rows))


def test_the_limit_on_cells_is_for_the_whole_workbook():
    rows = [["text"], *[[]] * 300, {"XFD": "stray"}]
    with pytest.raises(LimitError, match="do not fit in memory"):
        read("a.xlsx", workbook(A=rows, B=rows, C=rows))


def test_cells_without_an_address_count_towards_the_limit():
    with zipfile.ZipFile(io.BytesIO(workbook(Data=[["text"]]))) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    far = b'<row r="1048576">' + b"<c><v>1</v></c>" * 30 + b"</row></sheetData>"
    sheet = "xl/worksheets/sheet1.xml"
    with pytest.raises(LimitError, match="do not fit in memory"):
        read("a.xlsx", zipped(parts | {sheet: parts[sheet].replace(b"</sheetData>", far)}))


def test_an_open_document_sheet_is_read_within_the_same_limit():
    cell = '<table:table-cell office:value-type="string"><text:p>text</text:p></table:table-cell>'
    gap = '<table:table-cell table:number-columns-repeated="90"/>'
    row = '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>'.format

    def book(rows):
        table = f'<office:spreadsheet><table:table table:name="a">{rows}</table:table>'
        parts = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}
        parts |= {"META-INF/manifest.xml": "<m/>", "content.xml": table + "</office:spreadsheet>"}
        return zipped(parts)

    sheet = row(2, cell) + row(1_000_000, gap)
    assert read("a.ods", book(sheet)) == [("1", "text")]
    with pytest.raises(LimitError, match="do not fit in memory"):
        read("a.ods", book(sheet + row(1, gap + cell)))


def binary_workbook(*cells):
    def record(kind, data=b""):
        head = [kind] if kind < 128 else [kind % 128 + 128, kind // 128]
        return bytes([*head, len(data)]) + data

    def string(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    rows = b"".join(
        record(0, struct.pack("<I13x", row)) + record(6, struct.pack("<I4x", column) + string(text))
        for row, column, text in cells
    )
    sheet = record(129) + record(148, bytes(16)) + record(145) + rows + record(146) + record(130)
    entry = record(156, struct.pack("<II", 0, 1) + string("r") + string("Data"))
    link = '<Relationships><Relationship Id="r" Target="worksheets/a.bin"/></Relationships>'
    root = '<Relationships><Relationship Type="{}" Target="xl/workbook.bin"/></Relationships>'
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": root.format(kind),
            "xl/workbook.bin": entry + record(144) + record(132),
            "xl/_rels/workbook.bin.rels": link,
            "xl/worksheets/a.bin": sheet,
        }
    )


def test_binary_workbooks_have_the_same_limit():
    """stray.xls, written by xlwt, has the same cells, with the last one at IV65536."""
    cells = [(0, 0, "text"), (1, 0, "a")]
    old = Path(__file__).with_name("stray.xls").read_bytes()
    near = old.replace(struct.pack("<3H", 10, 65535, 255), struct.pack("<3H", 10, 1, 1))
    assert read("a.xls", near) == read("a.xlsb", binary_workbook(*cells)) == [("1", "a")]
    far = [binary_workbook(*cells, (10**6, column, "x")) for column in (50, 16_000)]
    for name, data in zip(["a.xls", "a.xlsb", "b.xlsb"], [old, *far], strict=True):
        with pytest.raises(LimitError, match="do not fit in memory"):
            read(name, data)


def test_a_string_counts_for_every_cell_that_shares_it(monkeypatch):
    import xlsxwriter

    def write(buffer):
        with xlsxwriter.Workbook(buffer) as book:
            book.add_worksheet().write_column(0, 0, ["text", *["x" * 32_000] * 5_000])

    monkeypatch.setattr(limits, "FREE_WORKBOOK_BYTES", 50 << 20)
    with pytest.raises(LimitError, match="do not fit in memory"):
        read("a.xlsx", saved(write))
