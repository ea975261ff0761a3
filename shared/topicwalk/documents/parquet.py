"""Parquet."""

from collections.abc import Iterator
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from topicwalk.documents import limits
from topicwalk.documents.encoding import decode_part
from topicwalk.documents.records import Position, Records, Request, Row
from topicwalk.documents.streams import BLOCK_BYTES, damaged, random_access

_SAMPLE_ROWS = 32
# A dictionary lets a few bytes stand for a long text, so sizes in the footer are no upper bound.
_MAX_ROWS = 256


def read_parquet(request: Request) -> Iterator[Records]:
    """A position's offset is the number of a row group."""
    with random_access(request.stream) as data, damaged("Parquet file"):
        file = pq.ParquetFile(data, buffer_size=BLOCK_BYTES, pre_buffer=False)
        names = list(dict.fromkeys(file.schema_arrow.names))
        sample = next(file.iter_batches(_SAMPLE_ROWS, use_threads=False), None)
        wanted = request.select(Records(names, [] if sample is None else _rows(sample)))
        roots = {*wanted, *(name.partition(".")[0] for name in wanted)}
        columns = [name for name in names if name in roots]
        passed = request.start.passed
        for group in range(request.start.offset, file.num_row_groups):
            start: Position | None = Position(group, passed)
            for batch in _batches(file, group, columns):
                request.expansion.add(batch.nbytes)
                records = Records(names, unit="row", start=start)
                _fill(records, batch, passed + 1)
                yield records
                start, passed = None, passed + len(batch)


def _batches(file: pq.ParquetFile, group: int, columns: list[str]) -> Iterator[pa.RecordBatch]:
    footer = file.metadata.row_group(group)
    rows = BLOCK_BYTES * footer.num_rows // max(footer.total_byte_size, 1)
    return file.iter_batches(min(max(rows, 1), _MAX_ROWS), [group], columns, use_threads=False)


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
    if pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_primitive(kind):
        return values if not pa.types.is_duration(kind) else msgspec.to_builtins(values)
    if pa.types.is_binary(kind) or pa.types.is_large_binary(kind):
        return [None if value is None else decode_part(value) for value in values]
    return msgspec.to_builtins(values, enc_hook=str)
