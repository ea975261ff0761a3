"""The files that steps read and write: inputs, plain tables, and Arrow batches in between."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xopen import xopen

from topicwalk.files.compression import open_compressed
from topicwalk.files.streams import Pulled, Stream, buffered
from topicwalk.pack.tables import COLUMNS
from topicwalk.strings import Strings

TEXT = pa.large_string()
ROWS_AT_ONCE = 500_000

Advance = Callable[[int], None]
Column: TypeAlias = pa.Array | pa.ChunkedArray | np.ndarray | list


@contextmanager
def open_input(path: Path, advance: Advance) -> Iterator[Stream]:
    """Decompress a file, and tell `advance` how many of its own bytes are used up."""

    def read(size: int) -> bytes:
        block = file.read(size)
        advance(len(block))
        return block

    with path.open("rb") as file, open_compressed(buffered(Pulled(read)), str(path)) as stream:
        yield stream


def table_file(folder: Path, name: str) -> Path:
    return folder / f"{name}.tsv.gz"


@contextmanager
def writing_table(folder: Path, name: str) -> Iterator[Callable[..., None]]:
    """Gives a function that appends rows, from one argument for each column."""

    def write(*columns: Column) -> None:
        table = pa.table(dict(zip(COLUMNS[name], columns, strict=True)))
        for batch in table.to_batches(ROWS_AT_ONCE):
            file.write(_lines([column.cast(TEXT) for column in batch.columns]))

    with xopen(table_file(folder, name), "wb", compresslevel=1, threads=0) as file:
        file.write(("\t".join(COLUMNS[name]) + "\n").encode())
        yield write


def write_table(folder: Path, name: str, *columns: Column) -> None:
    with writing_table(folder, name) as write:
        write(*columns)


def write_english(write: Callable[..., None], categories: Column, titles: Column) -> None:
    """Append to `langlinks` those of the categories whose English page is a category too."""
    prefix = r"(?i)^category ?: ?"
    wanted = pc.match_substring_regex(titles, prefix)
    names = pc.replace_substring_regex(pc.filter(titles, wanted), prefix, "")
    write(pc.filter(categories, wanted), pa.repeat("en", len(names)), names)


def _lines(columns: list[pa.Array]) -> memoryview:
    """The format has no quoting, so tabs and line breaks inside cells become spaces."""
    rows = Strings.from_arrow(pc.binary_join_element_wise(*columns, *pa.array(["", " "], TEXT)))
    data = np.maximum(rows.data, ord(" "))
    ends = rows.offsets[:-1] - 1
    for column in columns:
        ends = ends + pc.binary_length(column).to_numpy() + 1
        data[ends] = ord("\t")
    data[ends] = ord("\n")
    return data.data


@contextmanager
def writing_batches(path: Path, schema: pa.Schema) -> Iterator[Callable[..., None]]:
    """Like `writing_table`, for what only a later step reads."""
    options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    with pa.ipc.new_stream(str(path), schema, options=options) as writer:
        yield lambda *columns: writer.write_table(pa.table(list(columns), schema=schema))


def read_batches(paths: Iterable[Path], advance: Advance = lambda size: None) -> Iterator[pa.Table]:
    options = pa.ipc.IpcReadOptions(use_threads=False)
    for path in paths:
        with pa.OSFile(str(path)) as file:
            done = 0
            for batch in pa.ipc.open_stream(file, options=options):
                yield pa.table(batch)
                advance(file.tell() - done)
                done = file.tell()


def read_whole(paths: Iterable[Path], schema: pa.Schema) -> pa.Table:
    return pa.concat_tables([schema.empty_table(), *read_batches(paths)]).combine_chunks()


def total_size(paths: Iterable[Path]) -> int:
    return sum(path.stat().st_size for path in paths)
