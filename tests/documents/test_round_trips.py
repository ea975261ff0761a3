"""Tables with random cells, as the usual libraries write them, come back whole or are refused."""

import csv
import io
import os

import pandas
import polars
import pytest
from hypothesis import given, note, settings
from hypothesis import strategies as st

from support.reading import read, saved, workbook
from topicwalk.errors import InputError

EXAMPLES = int(os.environ.get("ROUND_TRIPS", 60))

WORDS = ["text", "id", "title", "body", "Law", "7", "2020-01-02", "café", "a b c d e", "Why?"]
CELLS = (
    st.sampled_from(WORDS)
    | st.lists(st.sampled_from([*WORDS, *' ,;|\t\n"', ", "]), min_size=1, max_size=5).map("".join)
    | st.sampled_from([None, ""])
)
NAMES = ["who", "kind", "Year", "What did you think?", "a;b", "x, y", "note"]


@st.composite
def tables(draw):
    names = draw(st.lists(st.sampled_from(NAMES), max_size=3, unique=True))
    text = draw(st.sampled_from(["text", "Message"]))
    names.insert(draw(st.integers(0, len(names))), text)
    rows = st.lists(CELLS, min_size=len(names), max_size=len(names))
    return names, draw(st.lists(rows, min_size=1, max_size=6)), text


def with_csv(**dialect):
    def write(names, rows):
        text = io.StringIO()
        csv.writer(text, **dialect).writerows([names, *rows])
        return text.getvalue()

    return write


def frame(names, rows):
    return pandas.DataFrame(rows, columns=names, dtype="string")


def polar(names, rows):
    return polars.DataFrame(rows, dict.fromkeys(names, polars.String), orient="row")


WRITERS = {
    "csv.csv": with_csv(),
    "csv semicolons.csv": with_csv(delimiter=";"),
    "csv quoted.csv": with_csv(quoting=csv.QUOTE_ALL),
    "csv.tsv": with_csv(delimiter="\t"),
    "pandas.csv": lambda *table: frame(*table).to_csv(index=False),
    "pandas index.csv": lambda *table: frame(*table).to_csv(),
    "pandas.json": lambda *table: frame(*table).to_json(),
    "pandas records.json": lambda *table: frame(*table).to_json(orient="records"),
    "pandas split.json": lambda *table: frame(*table).to_json(orient="split"),
    "pandas index.json": lambda *table: frame(*table).to_json(orient="index"),
    "pandas.jsonl": lambda *table: frame(*table).to_json(orient="records", lines=True),
    "polars.csv": lambda *table: polar(*table).write_csv(),
    "polars.json": lambda *table: polar(*table).write_json(),
    "polars.parquet": lambda *table: saved(polar(*table).write_parquet),
    "openpyxl.xlsx": lambda names, rows: workbook(Data=[names, *rows]),
}


def records_of(writer, rows):
    """Less the rows that the format cannot tell from blank lines."""
    if writer.endswith(("json", "jsonl", "parquet", "index.csv")):
        return rows
    if len(rows[0]) > 1:
        return [row for row in rows if any((cell or "").strip() for cell in row)]
    if not writer.endswith("xlsx"):
        lines = [(row, WRITERS[writer](["text"], [row]).partition("\n")[2]) for row in rows]
        return [row for row, line in lines if line.strip()]
    while writer == "openpyxl.xlsx" and rows and not rows[-1][0]:
        rows = rows[:-1]
    return rows


@pytest.mark.parametrize("writer", WRITERS)
def test_a_table_comes_back_whole_or_is_refused(writer):
    outcomes = []

    @settings(max_examples=EXAMPLES, derandomize=True, deadline=None)
    @given(tables(), st.booleans())
    def check(table, names_the_text):
        names, rows, text = table
        data = WRITERS[writer](names, rows)
        note(repr((table, names_the_text)))
        try:
            found = read(writer, data, text_fields=[text] * names_the_text)
        except InputError as error:
            assert "--" in str(error), "a refusal names the option that chooses"
            outcomes.append(False)
            return
        outcomes.append(True)
        expected = [row[names.index(text)] or "" for row in records_of(writer, rows)]
        assert [text for _, text in found] == expected

    check()
    assert sum(outcomes) > 0.7 * len(outcomes)
