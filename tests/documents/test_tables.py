import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.reading import read, source, workbook
from topicwalk.documents import read_records
from topicwalk.errors import InputError
from topicwalk.files import streams

HEADER = ["id", "text", "year"]
ROWS = [["007", "Café; “law”, and\norder", "2020"], ["007", 'say "hi"', "2021"], ["9", "", "2022"]]
CLEAN = [(row[0], row[1]) for row in ROWS]
SHAPES = {
    "clean": [HEADER, *ROWS],
    "title": [["Comments"], [], HEADER, *ROWS],
    "details": [["Exported", "May", "x"], ["Author", "Kim", "y"], HEADER, *ROWS],
    "groups": [["Post", "", "Time"], HEADER, *ROWS],
    "empty rows": [[], HEADER, ROWS[0], [], ["", " ", ""], *ROWS[1:], ["", "", ""]],
    "names": [[" ID", "Text ", "YEAR"], *ROWS],
    "margins": [["", *row, ""] for row in [HEADER, *ROWS]],
    "reversed": [row[::-1] for row in [HEADER, *ROWS]],
}


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("shape", SHAPES)
def test_tables_as_people_make_them(shape):
    for delimiter in ",;\t":
        assert read("a.csv", delimited(SHAPES[shape], delimiter=delimiter)) == CLEAN
    assert read("a.xlsx", workbook(Data=SHAPES[shape])) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("name", ["a.tsv", "a.txt", "stdin"])
def test_encodings_of_windows(name, encoding):
    text = delimited(SHAPES["clean"], delimiter="\t", quoting=csv.QUOTE_ALL)
    assert read(name, text.encode(encoding)) == CLEAN


def test_excel_names_its_separator():
    assert read("a.csv", "sep=|\r\n" + delimited(SHAPES["clean"], delimiter="|")) == CLEAN


def test_a_table_copied_with_its_fence():
    assert read("a.csv", f"```csv\n{delimited(SHAPES['clean'])}```\n") == CLEAN


def test_naming_a_column_says_that_a_pipe_holds_a_table():
    assert read("stdin", delimited(SHAPES["title"]), text_fields=["text"]) == CLEAN


def test_an_accent_far_down_and_a_stray_byte():
    data = b"text\n" + b"plain words\n" * 10_000 + b"caf\xe9\n" + "naïve".encode() + b" \xff"
    assert [text for _, text in read("a.csv", data)[-2:]] == ["café", "naïve ÿ"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Суд оставил договор в силе", "cp1251"),
        ("Piłkarze wygrali wczoraj finał mistrzostw świata", "cp1250"),
        ("裁判所は条約を支持すると発表した", "shift_jis"),
        ("The court upheld the treaty", "utf-16-le"),
    ],
)
def test_an_encoding_is_detected_or_named(text, encoding):
    data = f"id;text\n1;{text}".encode(encoding)
    assert read("a.csv", data) == read("a.csv", data, encoding=encoding) == [("1", text)]


LATE = [
    ("Суд оставил договор в силе", "cp1251"),
    ("Sąd wydał wyrok, a piłkarze wygrali finał", "cp1250"),
    ("裁判所は条約を支持すると発表した", "shift_jis"),
]


@pytest.mark.parametrize(("text", "encoding"), LATE)
def test_an_alphabet_after_much_ascii_is_never_misread(text, encoding):
    def table(rows):
        return b"text\n" + b"plain words\n" * rows + text.encode(encoding)

    assert read("a.csv", table(5_000))[-1][1] == text
    assert read("a.html", table(100_000))[0][1].endswith(text)
    for name in "a.csv", "a.txt", "a.md":
        with pytest.raises(InputError, match="further down") as refusal:
            read(name, table(100_000))
        advised = str(refusal.value).rpartition("--encoding ")[2]
        assert read(name, table(6_000), encoding=advised)[-1][1].endswith(text)


@pytest.mark.parametrize("cut", range(4))
def test_utf8_that_starts_at_the_end_of_a_read(cut):
    text = "a" * (streams.HEAD_BYTES - cut) + "😀\0 b"
    assert read("a.txt", text) == [("a.txt", text)]


def test_a_stray_byte_does_not_garble_the_utf8_around_it():
    data = "text\nnaïve “café”\n".encode() + b"caf\xe9"
    assert read("a.csv", data) == [("1", "naïve “café”"), ("2", "café")]


def test_a_bad_line_is_an_error_row_and_an_open_quote_stops_the_run():
    rows = read("a.csv", 'id,text\n1,"Hi" she said\n2,too,many\n3,"quoted, fine"\n')
    assert rows[0][1].startswith("error: line 2: a quote")
    assert rows[1][1].startswith("error: line 3: 3 cells under a header of 2")
    assert rows[2] == ("3", "quoted, fine")
    with pytest.raises(InputError, match="line 3: a quote is not closed"):
        read("a.csv", 'id,text\n1,fine\n2,"open\n3,swallowed\n')


def test_tsv_without_quoting():
    data = 'id\ttext\n1\t"so it starts\n2\tgoes on\n3\tand ends"\n'
    rows = [("1", '"so it starts'), ("2", "goes on"), ("3", 'and ends"')]
    assert read("a.tsv", data, format="tsv") == rows
    assert read("a.tsv", data.replace('ends"', '"ends"'))[:2] == rows[:2]
    assert len(read("a.tsv", data, format="csv")) == 1
    with pytest.raises(InputError, match=r"a row each, or one row.*--input-format"):
        read("a.tsv", data)


def test_quotes_that_never_close_are_not_read_over_and_over():
    with pytest.raises(InputError, match="line 2: a quote is not closed"):
        read("a.csv", "id,text\n" + 'x","\n' * 100_000)


@given(
    st.lists(st.text('a é,;"\n\r', min_size=1).filter(str.strip), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
    st.integers(1, 40),
)
def test_what_the_csv_module_writes_comes_back(texts, delimiter, block):
    rows = [(f"r{number}", text) for number, text in enumerate(texts)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(streams, "BLOCK_BYTES", block)
        assert read("a.csv", delimited([("id", "text"), *rows], delimiter=delimiter)) == rows


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("review_id,Review,stars\nr1,good,5", [("r1", "good")]),
        ("user_id,story\nu1,one two three four", [("1", "one two three four")]),
        (",story\n0,one two three four\n1,five six seven eight", None),
        ("kind,story\ntext,one two three four\ntext,five six seven eight", None),
        ("title,text\nno,yes", [("1", "yes")]),
        ("text\none, two\n", [("1", "one, two")]),
        ("text\na\nb\nc, d", [("1", "a"), ("2", "b"), ("3", "c, d")]),
        ("Feedback\n\nn,story\n8,one two three four\n9,five six seven eight", None),
        ("```csv\nstory\none two three four\n \nfive six seven eight\n```", None),
        ("Our survey\n\ntext\none two three four\nfive six seven eight", None),
        ("# Exported today\n# By Kim\ntext\none two three four\nfive six seven eight", None),
        ("n,正文\n1,法院今天维持了这项条约", [("1", "法院今天维持了这项条约")]),
        ("text\nsome;text\n", [("1", "some;text")]),
        ("id,text\n", []),
    ],
)
def test_columns_are_found(data, expected):
    both = [("1", "one two three four"), ("2", "five six seven eight")]
    assert read("a.csv", data) == (both if expected is None else expected)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ("id,title,body\n1,a,b", {}, "could be in 'title', 'body'.*'id', 'title', 'body'"),
        ("id,year\n1,2020", {}, "no text column.*'id', 'year'"),
        ("1,one two three four\n2,five six seven eight", {}, "header or data.*--no-header"),
        ("uid,uuid,text\n1,2,a", {}, "--id-field"),
        ("text,text\na,b", {}, "two columns"),
        ("id,text\n1,a", {"keep": ["year"]}, "no column 'year' for --keep.*'id', 'text'"),
        ("", {}, "empty"),
    ],
)
def test_doubt_is_refused(data, options, message):
    with pytest.raises(InputError, match=message):
        read("a.csv", data, **options)


def test_several_text_fields_are_joined():
    options = {"text_fields": ["TITLE", "body"], "id_field": "key"}
    assert read("a.csv", "Key,title,body\nk,a,b\nl,,c", **options) == [("k", "a\n\nb"), ("l", "c")]


def test_the_sheet_with_the_documents_is_found():
    notes, data = [["Made in May"]], [["id", "text"], [12345678901.0, 42]]
    assert read("a.xlsx", workbook(Notes=notes, Data=data, Empty=[])) == [("12345678901", "42")]
    both = workbook(May=data, June=SHAPES["clean"])
    with pytest.raises(InputError, match="'May', 'June': choose with --sheet"):
        read("a.xlsx", both)
    assert read("upload", both, sheet="june") == CLEAN


def test_records_need_no_text_column():
    records, *_ = read_records(source("a.csv", "Report\n\nkey,label\nk,Law\n"))
    assert (records.columns, records.rows) == (["key", "label"], [{"key": "k", "label": "Law"}])
    assert records.place(0) == "line 4"


LONG = ["one two three four", "five six seven eight"]


@pytest.mark.parametrize(
    "rows",
    [
        [["who", "type", "message"], ["Ann", "text", LONG[0]], [], ["Cy", "text", LONG[1]]],
        [["who", "type", "message"], ["Ann", "image", LONG[0]], [], ["Cy", "text", LONG[1]]],
        [
            ["Ref", "Kind", "Details", ""],
            ["a", "call", LONG[0], ""],
            ["c", "text", LONG[1], "soon"],
        ],
        [["Time", "What did you think of it?"], ["2024/01/01", LONG[0]], ["2024/01/02", LONG[1]]],
        [["", "who", "text"], ["a", "Ann", LONG[0]], ["b", "Bo", LONG[1]]],
        [
            ["Person", "", "Said", ""],
            ["who", "age", "story", "n"],
            *(["A", "1", t, "2"] for t in LONG),
        ],
        [["Our survey"], ["who", "story"], ["Ann", LONG[0]], ["Bo", LONG[1]]],
    ],
)
def test_no_row_is_taken_for_the_header(rows):
    expected = [("1", LONG[0]), ("2", LONG[1])]
    assert read("a.csv", delimited(rows)) == read("a.xlsx", workbook(Data=rows)) == expected


def test_two_headers_are_named_and_a_column_chooses():
    data = "Field,Type,Description\nid,text,Primary key\nyear,number,When\n"
    with pytest.raises(InputError, match=r"row 1 \('Field'.* or row 2 \('id'.*--text-field"):
        read("a.csv", data)
    assert read("a.csv", data, text_fields=["description"]) == [("1", "Primary key"), ("2", "When")]


def test_details_as_wide_as_the_table_could_be_its_header():
    data = f"Report,Spring\nBy,Kim\n\nwho,story\nAnn,{LONG[0]}\n"
    with pytest.raises(InputError, match=r"row 1 .* or row 4 "):
        read("a.csv", data)
    assert read("a.csv", data, text_fields=["story"]) == [("1", LONG[0])]


def test_a_table_without_a_header():
    rows = [[LONG[0], "a"], [LONG[1], "b"]]
    for name, data in [("a.tsv", delimited(rows, delimiter="\t")), ("a.xlsx", workbook(Data=rows))]:
        with pytest.raises(InputError, match="--no-header"):
            read(name, data)
        assert read(name, data, no_header=True) == [("1", LONG[0]), ("2", LONG[1])]
        chosen = read(name, data, no_header=True, text_fields=["2"], id_field="1")
        assert chosen == [tuple(row) for row in rows]
    assert read("a.csv", "one, two\nthree\n", no_header=True) == [("1", "one, two"), ("2", "three")]


def test_an_empty_text_keeps_its_row_and_a_blank_line_has_none():
    expected = [("1", "a"), ("2", ""), ("3", "b")]
    assert read("a.csv", 'text\na\n""\n\nb\n') == expected
    assert read("a.xlsx", workbook(Data=[["text"], ["a"], [None], ["b"]])) == expected


def test_a_header_longer_than_the_head_of_the_file():
    rows = [[*(f"column{n}" for n in range(20_000)), "text"], [*["1"] * 20_000, "the end"]]
    assert read("a.csv", delimited(rows)) == read("stdin", delimited(rows)) == [("1", "the end")]
    with pytest.raises(InputError, match="100,000 columns"):
        read("a.csv", "text" + ",a" * 100_000 + "\n")


def test_sheets_that_could_each_hold_the_texts():
    book = workbook(Responses=[["When", "Thoughts"], [1, LONG[0]]], Key=[["Description"], ["x"]])
    with pytest.raises(InputError, match="'Responses', 'Key': choose with --sheet"):
        read("a.xlsx", book)
    assert read("a.xlsx", book, text_fields=["thoughts"]) == [("1", LONG[0])]


def test_the_csv_module_keeps_its_own_limit():
    read("a.csv", "text\na")
    assert csv.field_size_limit() < 1 << 20
