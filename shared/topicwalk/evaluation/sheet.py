"""The sheet that raters fill in. Nothing in it tells a ranked topic from a random one."""

import csv
from collections.abc import Iterator
from pathlib import Path

from topicwalk.evaluation.study import STEPS, Key
from topicwalk.extras import require
from topicwalk.output.workbook import fitted
from topicwalk.output.writers import guarded
from topicwalk.strings import Strings

ENDINGS = (".xlsx", ".csv")
CHOICES = [f"{number} {step}" for number, step in enumerate(STEPS, 1)]
_QUESTION = f"How far is the text about the topic? {', '.join(CHOICES)}"
_WIDTHS = {"item": 14, "text": 80, "topic": 24, "rating": 18, "question": 95}
_RATING = list(_WIDTHS).index("rating")


def write_sheet(key: Key, texts: Strings, path: Path) -> None:
    """Every row stands on its own, so raters may sort and filter."""
    write = _write_workbook if path.suffix.lower() == ".xlsx" else write_csv
    write(_rows(key, texts), path)


def _rows(key: Key, texts: Strings) -> Iterator[list[str]]:
    yield list(_WIDTHS)
    for item, number, place in key.items():
        if place == 0:
            text = fitted(texts[number])
        yield [item, text, fitted(key.texts[number].topics[place]), "", _QUESTION * (place == 0)]


def write_csv(rows: Iterator[list[str]], path: Path) -> None:
    # Excel reads UTF-8 only after a byte order mark. It may split at semicolons outside quotes.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows(map(guarded, row) for row in rows)


def _write_workbook(rows: Iterator[list[str]], path: Path) -> None:
    with require("xlsxwriter", "documents").Workbook(path) as book:
        sheet = book.add_worksheet("ratings")
        heading = book.add_format({"bold": True})
        plain = {"text_wrap": True, "valign": "top"}
        usual, first = book.add_format(plain), book.add_format(plain | {"top": 1})
        for column, width in enumerate(_WIDTHS.values()):
            sheet.set_column(column, column, width)
        for number, row in enumerate(rows):
            style = heading if number == 0 else first if row[-1] else usual
            for column, cell in enumerate(row):
                (sheet.write_string if cell else sheet.write_blank)(number, column, cell, style)
        sheet.freeze_panes(1, 0)
        # The list is a help, not a rule: a typed number will do as well.
        choices = {"validate": "list", "source": CHOICES, "show_error": False}
        sheet.data_validation(1, _RATING, number, _RATING, choices)
