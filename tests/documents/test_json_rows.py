import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.reading import read, source
from topicwalk.documents import ReadOptions, read_documents, read_records
from topicwalk.errors import InputError
from topicwalk.files import limits, streams

ROWS = [
    {"id": "007", "text": 'a "café", [x] {y} \\'},
    {"id": 12345678901234567890123, "text": "😀"},
]
CLEAN = [("007", ROWS[0]["text"]), ("12345678901234567890123", "😀")]
LINES = [json.dumps(row, ensure_ascii=False) for row in ROWS]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.jsonl", "\n".join(LINES)),
        ("a.JSONL", "\r\n\r\n".join(LINES) + "\r\n  \r\n"),
        ("a.ndjson", "\r".join(LINES)),
        ("a.jsonl", "\n".join(LINES).encode("utf-16")),
        ("a.jsonl", "".join(f"\ufeff{line}\n" for line in LINES)),
        ("a.jsonl", "// saved\n" + "\n".join(LINES)),
        ("a.jsonl", json.dumps(ROWS)),
        ("a.json", "\n".join(LINES)),
        ("a.json", "\ufeff" + json.dumps(ROWS, indent=2)),
        ("a.json", "// saved\n[" + ",".join(LINES) + "]"),
        ("a.json", "\n".join(json.dumps(row, indent=1) for row in ROWS)),
        ("a.json", json.dumps({"title": "Ours", "documents": ROWS})),
        ("a.json", json.dumps({"data": ROWS}, indent=2)),
        ("a.json", json.dumps({key: [row[key] for row in ROWS] for key in ROWS[0]})),
        ("a.json", json.dumps({k: {i: r[k] for i, r in enumerate(ROWS)} for k in ROWS[0]})),
        ("stdin", "\n".join(LINES)),
        ("stdin", json.dumps(ROWS)),
        ("a.json", f"```json\n{json.dumps(ROWS, indent=1)}\n```\n"),
    ],
)
def test_every_layout_gives_the_same_documents(name, data):
    assert read(name, data) == CLEAN


def test_a_bad_row_keeps_its_place():
    lines = [
        '{"text": "a"}',
        '{"text": "b',
        "",
        "[1]",
        '{"id": "x"}',
        '{"text": 5}',
        '{"TEXT": "z"}',
    ]
    assert read("a.jsonl", "\n".join([*lines, "[" * 100_000, '{"text": null}'])) == [
        ("1", "a"),
        ("2", "error: line 2: not valid JSON (Unterminated string starting at character 10)"),
        ("3", "error: line 4: neither a JSON object nor a string"),
        ("x", "error: line 5: no field 'text'"),
        ("5", "error: line 6: the field 'text' is not text"),
        ("6", "z"),
        ("7", "error: line 8: the JSON is nested too deeply"),
        ("8", ""),
    ]


def test_what_python_writes_although_json_forbids_it():
    line = json.dumps({"id": "\udc00", "text": "a\ud83db😀", "x": float("nan")})
    assert read("a.jsonl", line) == [("\ufffd", "a\ufffdb😀")]


def test_nested_fields_and_kept_values():
    deep = json.loads("[" * 70 + "]" * 70)
    rows = [{"p": {"Body": "a"}, "k": [1, 2**70]}, {"p": {"body": "b"}, "k": deep}]
    data = "\n".join(map(json.dumps, rows))
    options = ReadOptions(text_fields=["p.body"], keep=["K", "file"])
    (batch,) = read_documents(source("a.jsonl", data), options)
    assert batch.texts.to_list() == ["a", ""]
    assert batch.kept == {"K": [[1, str(2**70)], None], "file": ["a.jsonl"] * 2}
    assert "deeper than the limit of 64" in batch.errors[1]


def test_a_cut_off_array_is_an_error():
    with pytest.raises(InputError, match="cut off"):
        read("a.json", json.dumps(ROWS)[:-1])


VALUES = st.recursive(
    st.text('"\\[]{},\n é') | st.integers() | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text('"}a'), inner, max_size=3),
    max_leaves=6,
)


@given(st.lists(VALUES, max_size=5), st.sampled_from([None, 1]), st.integers(1, 40))
def test_an_array_streams_whatever_the_blocks(values, indent, block):
    rows = [{"value": value} for value in values]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(streams, "BLOCK_BYTES", block)
        pieces = list(read_records(source("a.json", json.dumps(rows, indent=indent))))
    assert [row for piece in pieces for row in piece.rows] == rows


TEXTS = [{"text": "one"}, {"text": "two"}]
BOTH = [("1", "one"), ("2", "two")]


@pytest.mark.parametrize(
    "collection",
    [
        {"message": "success", "comments": TEXTS},
        {"status": 200, "data": {"items": TEXTS}, "tags": ["a"]},
        {"id": 7, "name": "A chat with a long name", "messages": TEXTS},
        {"replies": TEXTS},
        {"texts": ["one", "two"]},
        {"text": ["one", "two"]},
        {"text": {"4": "one", "9": "two"}},
        {"text": {"a": "one", "b": "two"}, "year": {"a": 1, "b": 2}},
        {"1": TEXTS[0], "2": TEXTS[1]},
        {"columns": ["text"], "index": [0, 1], "data": [["one"], ["two"]]},
    ],
)
@pytest.mark.parametrize("indent", [None, 1])
def test_a_collection_in_an_object(collection, indent):
    assert read("a.json", json.dumps(collection, indent=indent)) == BOTH


def test_a_document_with_lists_of_its_own_is_one_row():
    post = {"body": "the post", "comments": TEXTS, "tags": ["a"]}
    assert read("a.json", json.dumps(post)) == [("1", "the post")]
    assert read("a.json", json.dumps(post), text_fields=["comments.text"]) == BOTH


@pytest.mark.parametrize(
    ("value", "choices"),
    [
        ({"questions": TEXTS, "answers": TEXTS[:1]}, "'questions.text', 'answers.text'"),
        ({"text": "ok", "items": TEXTS}, "'text', 'items.text'"),
        ({"story": "a text of five words", "replies": TEXTS}, "'story', 'replies.text'"),
    ],
)
def test_two_readings_are_named_and_either_can_be_chosen(value, choices):
    data = json.dumps(value)
    with pytest.raises(InputError, match=f"{choices}: choose with --text-field"):
        read("a.json", data)
    first, second = (read("a.json", data, text_fields=[n.strip("'")]) for n in choices.split(", "))
    assert sorted(map(len, (first, second))) == [1, 2]


@pytest.mark.parametrize(
    "data", ['[{"text": "a"},]', '[{"text": "a"} {"text": "b"}]', "[,1]", "[{'a'"]
)
def test_invalid_json_is_not_repaired(data):
    with pytest.raises(InputError, match="not valid JSON"):
        read("a.json", data)


def test_an_item_of_too_many_lists_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_JSON_BRACKETS", 1000)
    with pytest.raises(InputError, match="1,000 lists and objects"):
        read("a.json", json.dumps([{"text": "a", "lists": [[]] * 400_000}]))


def test_an_array_as_python_writes_it():
    data = json.dumps([{"text": "a\ud83db"}, {"text": float("nan")}, None]).encode()
    assert read("a.json", data[:-1] + b', "caf\xe9 \xc3\xa9"]') == [
        ("1", "a\ufffdb"),
        ("2", ""),
        ("3", ""),
        ("4", "café é"),
    ]
