import gzip
import io
import json
import random

import msgspec
import pytest

from support.reading import Pipe, parquet, read, rows_of, source, warc, workbook, zipped
from topicwalk.documents import Checkpoint, ReadOptions, read_batches
from topicwalk.errors import InputError
from topicwalk.files import limits, streams


def files(texts):
    rows = [{"body": text} for text in texts]
    lines = "".join(json.dumps(row) + "\n" for row in rows)
    table = "Export\r\n\r\nbody,n\r\n" + "".join(f'"{text}",1\r\n' for text in texts)
    posts = "".join(f'<row Body="{text}"/>\n<!-- <row/> -->' for text in texts)
    action = '{"index":{"_id":"1"}}\n'
    pages = [json.dumps({"namespace": 0, "title": "T", "text": text}) for text in texts]
    mail = "From a Thu Jan  1 00:00:00 2026\nSubject: T\n\n{}\n\n".format
    doc = '<doc id="1" url="u" title="T">\n{}\n</doc>\n'.format
    return {
        "a.wet": warc(*((text.encode(), "conversion", "text/plain") for text in texts)),
        "a.mbox": "".join(map(mail, texts)),
        "wiki_00": "".join(map(doc, texts)),
        "a.jsonl": lines + "{bad\n",
        "a.json": json.dumps(rows, indent=1),
        "wrapped.json": json.dumps({"data": rows}),
        "a.csv": table,
        "wide.csv": table.encode("utf-16"),
        "a.jsonl.gz": gzip.compress(lines.encode()),
        "Posts.xml": f"<posts>{posts}</posts>",
        "cirrus.json": "".join(f"{action}{page}\n" for page in pages),
        "a.parquet": parquet({"body": texts}, row_group_size=7),
        "a.xlsx": workbook(Data=[["body"], *([text] for text in texts)]),
        "a.zip": zipped({"a.csv": table, "b.png": b"\x89PNG", "c.txt": "c", "d.jsonl": lines}),
    }


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 150)


RANDOM = random.Random(1)
TEXTS = [f"é{number}\n" + "x" * RANDOM.choice([1, 9, 40, 200]) for number in range(25)]
FILES = files(TEXTS)


@pytest.mark.parametrize("kind", [io.BytesIO, Pipe])
@pytest.mark.parametrize("names", [*([name] for name in FILES), ["a.zip", "a.csv", "a.parquet"]])
def test_every_checkpoint_gives_exactly_the_remaining_batches(names, kind, small_blocks):
    sources = [source(name, FILES[name], kind) for name in names]

    def batches(start=None):
        found = read_batches(sources, max_bytes=120, max_documents=4, start=start)
        return [(rows_of([batch]), checkpoint) for batch, checkpoint in found]

    whole = batches()
    rows = [row for batch, _ in whole for row in batch]
    assert [text.removeprefix("T\n\n") for _, text in rows[:25]] == TEXTS
    assert whole[-1][1].documents == len(rows)
    for index, (batch, checkpoint) in enumerate(whole):
        size = sum(len(text.encode()) for _, text in batch if not text.startswith("error"))
        assert len(batch) == 1 or (len(batch) <= 4 and size <= 120)
        stored = msgspec.json.decode(msgspec.json.encode(checkpoint), type=Checkpoint)
        assert [batch for batch, _ in batches(stored)] == [batch for batch, _ in whole[index + 1 :]]


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv", "Posts.xml", "a.wet", "a.mbox"])
def test_resuming_a_plain_file_does_not_read_it_again(name):
    sizes = []

    class Counted(io.BytesIO):
        def read(self, size=-1):
            sizes.append(len(data := super().read(size)))
            return data

    data = source(name, files(["x" * 30_000] * 200)[name], Counted)
    checkpoint = list(read_batches(data, max_documents=10))[18][1]
    sizes.clear()
    assert len(rows_of(batch for batch, _ in read_batches(data, start=checkpoint))) in (10, 11)
    assert sum(sizes) < 2_000_000


@pytest.mark.parametrize(
    "name", ["a.jsonl", "a.csv", "Posts.xml", "a.parquet", "a.wet", "a.mbox", "wiki_00"]
)
def test_a_document_past_the_limit_is_one_error_row(name, monkeypatch, small_blocks):
    monkeypatch.setattr(limits, "MAX_DOCUMENT_BYTES", 1000)
    rows = read(name, files(["a", "x" * 5000, "y" * 900])[name])
    texts = [text.removeprefix("T\n\n") for _, text in rows]
    assert (texts[0], texts[2]) == ("a", "y" * 900)
    assert "larger than the limit" in texts[1]


@pytest.mark.parametrize("size", [1100, 50_000])
def test_an_item_of_an_array_past_the_limit_stops_the_run(size, monkeypatch, small_blocks):
    monkeypatch.setattr(limits, "MAX_DOCUMENT_BYTES", 1000)
    with pytest.raises(InputError, match="item 2: larger than the limit"):
        read("a.json", json.dumps(["a", "x" * size]))


def test_documents_of_ten_megabytes_pass():
    text = "é" * 5_500_000
    assert read("a.jsonl", json.dumps({"text": text})) == [("1", text)]
    assert read("a.csv", f'text\n"{text}"') == [("1", text)]
    assert read("Posts.xml", f'<posts><row Body="{text}"/></posts>') == [("1", text)]


def test_kept_values_count_towards_the_size_of_a_batch():
    data = source("a.csv", "text,notes\n" + f"a,{'n' * 100}\n" * 4)
    batches = read_batches(data, ReadOptions(keep=["notes"]), max_bytes=250)
    assert [len(batch) for batch, _ in batches] == [2, 2]


def test_rows_before_a_fault_are_given_first():
    data = gzip.compress(b'{"text": "some words"}\n' * 100_000)
    batches = read_batches(source("a.jsonl.gz", data[:-99]), max_documents=10**6)
    assert len(next(batches)[0]) > 40_000
    with pytest.raises(InputError, match=r"^a\.jsonl\.gz: the gz data is cut off"):
        next(batches)
