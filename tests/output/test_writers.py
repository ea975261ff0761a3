import csv
import io
import json

import openpyxl
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.reading import source
from topicwalk.errors import InputError, OptionsError
from topicwalk.options import Options
from topicwalk.output import FORMATS, Layout, convert, format_of, read_results, workbook
from topicwalk.output.layout import Ranking
from topicwalk.results import Category, Entity, Evidence, Result, Topic, to_lines

KEEP = ["site", "status"]
LAYOUT = Layout.of(Options(explain=True, categories=1), 2, KEEP)
LAW = Topic("=Law", 0.75, 0.5, evidence=[Evidence("court", 1.0, ("Courts", "Law"))])
RESULTS = [
    Result(
        "007",
        "ok",
        [LAW, Topic("Music 😀", 0.25, 0.125, evidence=[])],
        categories=[Category("Courts", 0.5)],
        entities=[Entity(0, 5, "court", "Court")],
        kept={"site": "@a,\n b", "status": "new"},
        language="en",
    ),
    Result("=1+1", "no_evidence", [], kept={"site": "'=x", "status": "-5"}, language=None),
    Result(
        "-3",
        "error",
        [],
        "line 3: no field 'text'",
        kept={"site": "<r>&</r> ", "status": "a"},
        language=None,
    ),
]


def written(format, results=RESULTS, layout=LAYOUT):
    chunks = [to_lines(results[:1]), b"", to_lines(results[1:])]
    return b"".join(convert(chunks, format, layout))


def read_back(format, data):
    return [row for rows in read_results(source(f"a.{format}", data)) for row in rows]


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_reads_back_as_the_same_rows(format):
    expected = [json.loads(line) for line in to_lines(RESULTS).splitlines()]
    assert read_back(format, written(format)) == expected


@pytest.mark.parametrize("format", [format for format in FORMATS if format != "jsonl"])
def test_no_results_make_a_valid_file(format):
    assert read_back(format, written(format, [])) == []


def test_the_columns_of_a_table():
    layout = Layout.of(Options(method="paths", top=0), 2, KEEP)
    assert written("csv", [], layout).decode().strip().split(",") == [
        *("id", "site", "input_status", "status"),
        *("topic_1", "score_1", "paths_1", "topic_2", "score_2", "paths_2", "error", "language"),
    ]


@given(st.text("=+-@'\t\r 1a", min_size=1))
def test_no_csv_cell_is_a_formula(text):
    data = written("csv", [Result(text, "no_evidence", [])])
    cell = list(csv.reader(io.StringIO(data.decode(), newline="")))[1][0]
    assert cell.strip()[:1] not in ("=", "+", "-", "@") or cell[1:].isdigit()
    assert read_back("csv", data)[0]["id"] == text


def test_a_workbook_holds_text_as_text_and_goes_on_in_another_sheet(monkeypatch):
    monkeypatch.setattr(workbook, "MAX_ROWS", 3)
    kept = {"site": "😀" * 20_000, "status": 12345678901234567}
    results = [*RESULTS, Result("<r><t></r>", "no_evidence", [], kept=kept)]
    first, second = openpyxl.load_workbook(io.BytesIO(written("xlsx", results))).worksheets
    assert [(cell.value, cell.data_type) for cell in first["A"][1:]] == [
        ("007", "s"),
        ("=1+1", "s"),
    ]
    assert (first["F2"].value, second["A2"].value) == (0.75, "-3")
    assert second["B3"].value.endswith("[cut: too long for a cell]")
    assert second["C3"].value == "12345678901234567"


def test_convert_streams():
    def chunks():
        yield to_lines(RESULTS)
        raise AssertionError("read too far")

    assert next(convert(chunks(), "csv", LAYOUT)).count(b"\r\n") == 4


def test_the_ending_names_the_format():
    names = ["a.CSV", "a.ndjson", "a.tsv.gz", "results"]
    assert list(map(format_of, names)) == ["csv", "jsonl", "tsv", "jsonl"]
    with pytest.raises(OptionsError, match=r"\.parquet"):
        format_of("a.pdf")


def test_results_that_a_european_excel_saved_again():
    (row,) = read_back("csv", b"ID;STATUS;TOPIC_1;SCORE_1;Site\r\n1;ok;Law;0,75;a")
    assert (row["topics"], row["kept"]) == ([{"name": "Law", "score": 0.75}], {"Site": "a"})


@pytest.mark.parametrize("kind", ["categories", "types"])
def test_parquet_holds_the_rows_of_the_article_tools(kind):
    reasons = {"categories": {"neighbours": ["A"], "present": True}, "types": {"categories": ["B"]}}
    entry = {"name": "C", "score": 0.5} | reasons[kind]
    doubtful = [{"name": "D", "score": 0.25, "usual": 0.5}]
    row = {"id": "1", "status": "ok", kind: [entry], "doubtful": doubtful, "error": None}
    layout = Layout((Ranking(kind, 1, {key: key for key in entry}),), ("doubtful", kind))
    data = b"".join(convert([json.dumps(row).encode()], "parquet", layout))
    assert pq.read_table(io.BytesIO(data)).to_pylist() == [row]


def test_other_files_are_not_taken_for_results():
    with pytest.raises(InputError, match="line 2 is not a result"):
        read_back("csv", b"id,text\n1,a\n")


def test_padded_cells_of_a_table_are_read_back_clean():
    row = {"id": "1", "status": "ok", "topics": [{"name": "Law", "score": 0.5}]}
    assert read_back("csv", b"id,status,topic_1,score_1\n1, OK , Law ,0.5\n") == [row]
