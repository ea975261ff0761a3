"""Parquet."""

from collections.abc import Iterator
from typing import IO, Any

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from topicwalk.documents.records import Position, Records, Request, Row
from topicwalk.files import limits
from topicwalk.files.encoding import decode_part
from topicwalk.files.streams import BLOCK_BYTES, damaged, random_access

_SAMPLE_ROWS = 32
_MAX_ROWS = 4096
_WORST_BATCH_BYTES = 256 << 20
_STREAMING = {"buffer_size": BLOCK_BYTES, "pre_buffer": False}


def read_parquet(request: Request) -> Iterator[Records]:
    """A position's offset is the number of a row group."""
    with random_access(request.stream) as data, damaged("Parquet file"):
        file = pq.ParquetFile(data, **_STREAMING)
        groups = range(request.start.offset, request.stop or file.num_row_groups)
        for footer in map(file.metadata.row_group, groups):
            for chunk in map(footer.column, range(footer.num_columns)):
                request.expansion.check(chunk.total_uncompressed_size, chunk.total_compressed_size)
        names = list(dict.fromkeys(file.schema_arrow.names))
        rows = min(_batch_rows(data, file, 0, names), _SAMPLE_ROWS) if file.num_row_groups else 1
        sample = next(file.iter_batches(rows, use_threads=False), None)
        wanted = request.select(Records(names, [] if sample is None else _rows(sample)))
        roots = {*wanted, *(name.partition(".")[0] for name in wanted)}
        columns = [name for name in names if name in roots]
        passed = request.start.passed
        for group in groups:
            start: Position | None = Position(group, passed)
            rows = _batch_rows(data, file, group, columns)
            for batch in file.iter_batches(rows, [group], columns, use_threads=False):
                request.expansion.add(batch.nbytes)
                records = Records(names, unit="row", start=start)
                _fill(records, batch, passed + 1)
                yield records
                start, passed = None, passed + len(batch)


def _batch_rows(data: IO[bytes], file: pq.ParquetFile, group: int, columns: list[str]) -> int:
    """About a block. A dictionary lets a few bytes stand for a long text, so look at its size."""
    footer = file.metadata.row_group(group)
    chunks = map(footer.column, range(footer.num_columns))
    shared = [chunk.path_in_schema for chunk in chunks if chunk.has_dictionary_page]
    probe = pq.ParquetFile(data, metadata=file.metadata, read_dictionary=shared, **_STREAMING)
    first = next(probe.iter_batches(1, [group], columns, use_threads=False), None)
    by_size = BLOCK_BYTES * footer.num_rows // max(footer.total_byte_size, 1)
    by_dictionary = _WORST_BATCH_BYTES // max(first.nbytes if first else 0, 1)
    return max(min(by_size, by_dictionary, _MAX_ROWS), 1)


def _fill(records: Records, batch: pa.RecordBatch, first_number: int) -> None:
    if batch.nbytes <= limits.MAX_DOCUMENT_BYTES:
        records.rows = _rows(batch)
        records.numbers = list(range(first_number, first_number + len(batch)))
        return
    for index in range(len(batch)):
        if (row := batch.slice(index, 1)).nbytes > limits.MAX_DOCUMENT_BYTES:
            records.add_error(first_number + index, limits.TOO_LARGE)
        else:
            records.add(first_number + index, _rows(row)[0])


def _rows(batch: pa.RecordBatch) -> list[Row]:
    names = batch.schema.names
    columns = zip(*map(_values, batch.columns), strict=True)
    return [dict(zip(names, values, strict=True)) for values in columns]


def _values(column: pa.Array) -> list[Any]:
    """JSON values."""
    kind = column.type
    if pa.types.is_temporal(kind) and not pa.types.is_duration(kind):
        return column.cast(pa.string()).to_pylist()
    values = column.to_pylist()
    if pa.types.is_binary(kind) or pa.types.is_large_binary(kind):
        return [None if value is None else decode_part(value) for value in values]
    return msgspec.to_builtins(values, enc_hook=str)
