"""Reading in parts, against one walk over the same input."""

import bz2
import contextlib
import csv
import gzip
import io
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, pairwise

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.large_files import FILES, PART, TEXTS, json_lines, posts, saved, streams, table, wiki
from support.wikis import xml_page
from topicwalk.documents import Checkpoint, ReadOptions, list_sources, read_batches
from topicwalk.documents.cutting import cut_source
from topicwalk.documents.parallel import ParallelReader, PartCheckpoint
from topicwalk.documents.row_ends import last_row_end
from topicwalk.documents.splitting import find_ranges, sections_of
from topicwalk.errors import InputError
from topicwalk.files import bzip2, limits
from topicwalk.files.ranges import Delimiter, Range


def rows_of(batches):
    """The rows, and the fault that ended them."""
    rows = []
    try:
        for batch, _ in batches:
            kept = zip(*batch.kept.values(), strict=True) if batch.kept else [()] * len(batch)
            errors = map(batch.errors.get, range(len(batch)))
            rows += zip(batch.ids, batch.texts, errors, kept, strict=True)
    except InputError as error:
        return rows, str(error)
    return rows, None


def in_parts(path, options=None, start=None, note=print):
    reader = ParallelReader(list_sources(path), options or ReadOptions(), note, 5_000, 30, PART)
    with ThreadPoolExecutor(2) as pool:
        yield from reader.batches(pool, 2, start)


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv"])
def test_a_part_in_another_encoding_is_not_misread(tmp_path, name):
    texts = ["plain words " * 9] * 2000 + ["Суд оставил договор"]
    data = "text\n" * (name == "a.csv") + "".join(f'"{text}"\n' for text in texts)
    (tmp_path / name).write_bytes(data.encode("cp1251"))
    assert "--encoding Windows-1251" in rows_of(in_parts(tmp_path / name))[1]
    rows, fault = rows_of(in_parts(tmp_path / name, ReadOptions(encoding="cp1251")))
    assert (rows[-1][1], fault) == ("Суд оставил договор", None)


@pytest.mark.parametrize("name", FILES)
def test_parts_give_the_rows_and_notes_of_one_walk(tmp_path, name):
    path, (data, kind) = saved(tmp_path, name), FILES[name]
    options, notes = ReadOptions(lines=name.startswith("lines"), keep=("file",)), ([], [])
    expected = rows_of(read_batches(path, options, note=notes[0].append))
    assert len(expected[0]) > 700
    assert rows_of(in_parts(path, options, note=notes[1].append)) == expected
    assert sorted(notes[1]) == sorted(notes[0])
    [source], how = list_sources(path), (True, options, PART, print)
    if ranges := find_ranges(source, len(data), *how):
        assert (type(ranges), len(ranges) > 5) == (kind, True)
    else:
        assert type(next(cut_source(source, *how))[0]) is kind


def test_a_folder_of_them_all(tmp_path):
    for name in FILES:
        saved(tmp_path, name)
    for n, text in enumerate(TEXTS[:30]):
        saved(tmp_path, f"b{n}.txt", text.encode())
    assert rows_of(in_parts(tmp_path)) == rows_of(read_batches(tmp_path))


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


LONG = wiki("".join(xml_page(1, 0, "T", "word " * 2_000) for _ in range(250)) + "<!--X-->")
DAMAGED = {
    "cut.xml": LONG[:-5_000],
    "cut.xml.bz2": streams(LONG, 50_000)[:-2_000],
    "flipped.xml.bz2": flipped(streams(LONG, 50_000), -30_000),
    "cut.xml.gz": gzip.compress(LONG)[:-2_000],
    "malformed.xml": LONG.replace(b"<!--X-->", b"<page><a></page>"),
    "cut-posts.xml": posts()[:-5_000],
    "quote.csv": table() + b'"never closed\n' + b"a,1\n" * 9_000,
}


@pytest.mark.parametrize("name", DAMAGED)
def test_damage_ends_a_file_as_in_one_walk(tmp_path, name):
    """How many rows come before the fault depends on the size of a read."""
    path = saved(tmp_path, name, DAMAGED[name])
    (expected, fault), (rows, error) = rows_of(read_batches(path)), rows_of(in_parts(path))
    common = min(len(rows), len(expected))
    assert rows[:common] == expected[:common]
    assert common > 300
    assert error.partition(" (")[0] == fault.partition(" (")[0]
    saved(tmp_path, "z.csv", b"text\nAfter")
    *before, failure, last = rows_of(in_parts(tmp_path))[0]
    assert [row[:2] for row in before] == [row[:2] for row in rows]
    assert error.endswith(failure[2])
    assert last[:2] == (str(len(rows) + 2), "After")


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz"])
def test_a_record_past_the_limit(tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "MAX_DOCUMENT_BYTES", 1 << 20)
    data = json_lines().replace(b"word " * 9_000, b"word " * 700_000)
    path = saved(tmp_path, name, gzip.compress(data) if name.endswith("gz") else data)
    expected = rows_of(read_batches(path))
    assert sum("line 50" in (row[2] or "") and "limit" in row[2] for row in expected[0]) == 1
    assert rows_of(in_parts(path)) == expected


@pytest.mark.parametrize("done", [1, 30, 60, 100])
def test_one_thread_or_several_go_on_from_a_checkpoint(tmp_path, done):
    for name in "a.csv", "a.jsonl", "wiki.xml.bz2":
        saved(tmp_path, name)
    whole, _ = rows_of(read_batches(tmp_path))
    *_, (_, after) = islice(in_parts(tmp_path), done)
    stored, rest = msgspec.json.encode(after), (whole[after.documents :], None)
    for read, kind in (in_parts, PartCheckpoint), (read_batches, Checkpoint):
        assert rows_of(read(tmp_path, start=msgspec.json.decode(stored, type=kind))) == rest


@given(st.text("ab<>", max_size=60), st.integers(1, 20), st.sampled_from([0, 3]))
def test_ranges_share_out_the_records(text, step, offset):
    data, delimiter = text.encode(), Delimiter(b"<a>", offset)
    runs = [
        b"".join(Range(io.BytesIO(data), at, at + step, False, delimiter))
        for at in range(0, len(data), step)
    ]
    assert b"".join(runs) == data
    ends = {0, len(data), *(at + offset for at in range(len(data)) if data.startswith(b"<a>", at))}
    assert set(np.cumsum([0, *map(len, runs)]).tolist()) <= ends


def test_bzip2_is_entered_at_any_byte_and_past_false_marks(monkeypatch):
    data = random.Random(2).randbytes(450_000)
    packed = bz2.compress(data[:300_000], 1) + bz2.compress(b"") + streams(data[300_000:], 70_000)
    blocks = list(bzip2.blocks_from(io.BytesIO(packed + bytes(9)), 0))
    assert b"".join(block for _, block in blocks) == data

    def with_a_false_one(data, marks_in=bzip2._marks_in):
        return sorted([*marks_in(data), (len(data) * 4 + 3, bzip2._BLOCK)])

    monkeypatch.setattr(bzip2, "_marks_in", with_a_false_one)
    for index, ((before, _), (at, _)) in enumerate(pairwise(blocks), 1):
        for start in before + 1, at:
            assert next(bzip2.blocks_from(io.BytesIO(packed), start)) == blocks[index]


@given(st.text('a," \n\r', max_size=30), st.booleans())
def test_rows_end_where_csv_ends_them(text, padded):
    lines = text.splitlines(keepends=True)
    reader, last = csv.reader([*lines, "", ""], skipinitialspace=padded, strict=True), 0
    while reader.line_num < len(lines):
        with contextlib.suppress(csv.Error):
            next(reader)
        if reader.line_num <= len(lines) and lines[reader.line_num - 1].endswith("\n"):
            last = sum(map(len, lines[: reader.line_num]))
    assert last_row_end(np.frombuffer(text.encode(), np.uint8), 0, ord(","), padded) == last


def test_small_files_share_a_section_and_many_middling_ones_stay_whole():
    sections = sections_of([1, 2, 8, 50, None, 1], 10)
    assert [(s.first, s.stop, s.has_parts) for s in sections] == [
        (0, 2, False),
        (2, 3, False),
        (3, 4, True),
        (4, 5, True),
        (5, 6, False),
    ]
    assert [s.has_parts for s in sections_of([50] * 100 + [500], 10)] == [False] * 100 + [True]
