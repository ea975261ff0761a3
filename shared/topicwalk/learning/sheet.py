"""The sheet of texts whose labels would help most. Filled in, it is a file of examples."""

import contextlib
from dataclasses import replace
from pathlib import Path

from topicwalk.documents import ReadOptions, Source, read_records
from topicwalk.errors import InputError, OptionsError
from topicwalk.evaluation.labels import as_table
from topicwalk.evaluation.sheet import ENDINGS, write_csv
from topicwalk.extras import require
from topicwalk.files.drafts import drafting
from topicwalk.learning.report import Question
from topicwalk.output import check_target
from topicwalk.output.workbook import fitted

_WIDTHS = {"id": 14, "text": 90, "label": 28, "candidates": 60}


def check_new(path: Path) -> None:
    """An earlier sheet may hold hours of someone's work."""
    if path.suffix.lower() not in ENDINGS:
        raise OptionsError(f"a sheet's name ends in {' or '.join(ENDINGS)}, unlike {path}")
    if path.exists():
        raise OptionsError(f"{path} exists, and may hold labels: name a new file")
    if path.suffix.lower() == ".xlsx":
        require("xlsxwriter", "documents")
    check_target(path)


def example_options(source: Source, reading: ReadOptions, field: str) -> ReadOptions:
    """How to read a file of examples. The one column that is kept has their labels."""
    if _is_sheet(source):
        return ReadOptions(("text",), "id", ("label",))
    return replace(as_table(reading, [source]), keep=(field,))


def _is_sheet(source: Source) -> bool:
    """Its columns are ours, whatever those of the corpus were called."""
    if source.path and source.path.is_file() and source.path.suffix.lower() in ENDINGS:
        with contextlib.suppress(InputError, IndexError, StopIteration):
            return set(_WIDTHS) <= set(next(iter(read_records([source]))).rows[0])
    return False


def write_questions(questions: list[Question], topics: list[str], path: Path) -> None:
    rows = [[each.id, fitted(each.text), "", "; ".join(each.candidates)] for each in questions]
    with drafting([path], replace=False) as (draft,):
        if path.suffix.lower() == ".xlsx":
            _write_workbook([list(_WIDTHS), *rows], topics, draft)
        else:
            write_csv(iter([list(_WIDTHS), *rows]), draft)


def _write_workbook(rows: list[list[str]], topics: list[str], path: Path) -> None:
    with require("xlsxwriter", "documents").Workbook(path) as book:
        sheet, style = (
            book.add_worksheet("texts"),
            book.add_format({"text_wrap": 1, "valign": "top"}),
        )
        for column, width in enumerate(_WIDTHS.values()):
            sheet.set_column(column, column, width, style)
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                (sheet.write_string if cell else sheet.write_blank)(number, column, cell)
        sheet.freeze_panes(1, 0)
        if len(",".join(topics)) < 255 and "," not in "".join(topics):  # Excel's limits for a list.
            choices = {"validate": "list", "source": topics, "show_error": False}
            sheet.data_validation(1, 2, len(rows), 2, choices)
