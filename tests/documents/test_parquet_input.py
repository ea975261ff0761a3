import datetime

import pytest

from support.reading import parquet, read, source
from topicwalk.documents import ReadOptions, read_documents, read_records
from topicwalk.documents import parquet as parquet_reader


def test_parquet_values_become_json_values():
    day = datetime.date(2020, 1, 2)
    columns = {"ID": [2**62, 7], "Text": [b"caf\xc3\xa9", None], "day": [day, None], "n": [[1], []]}
    data = source("a.parquet", parquet(columns))
    (batch,) = read_documents(data, ReadOptions(keep=["day", "n"]))
    assert (batch.ids.to_list(), batch.texts.to_list()) == ([str(2**62), "7"], ["café", ""])
    assert batch.kept == {"day": ["2020-01-02", None], "n": [[1], []]}


@pytest.mark.parametrize("encoding", [None, "PLAIN", "DELTA_BYTE_ARRAY"])
def test_parquet_in_any_encoding(encoding):
    settings = {"use_dictionary": False, "column_encoding": encoding} if encoding else {}
    assert read("a", parquet({"text": ["a", "a"]}, **settings)) == [("1", "a"), ("2", "a")]
    assert read("a", parquet({"text": []})) == []


def test_a_long_text_in_a_parquet_dictionary_is_read_a_few_rows_at_a_time(monkeypatch):
    monkeypatch.setattr(parquet_reader, "_WORST_BATCH_BYTES", 50_000)
    pieces = read_records(source("a.parquet", parquet({"text": ["a"] + ["x" * 10_000] * 50})))
    assert max(len(piece.rows) for piece in pieces) == 4
