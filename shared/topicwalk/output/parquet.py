"""Results as Parquet, with the lists of the JSON rows kept as lists."""

from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from topicwalk.output.layout import Layout, as_json, decode_rows
from topicwalk.output.sink import Forward, Sink

_GROUP_BYTES = 16 << 20
_TEXT, _NUMBER, _COUNT = pa.string(), pa.float64(), pa.int64()
_TYPES = {
    "score": _NUMBER,
    "relevance": _NUMBER,
    "paths": _COUNT,
    "neighbours": pa.list_(_TEXT),
    "categories": pa.list_(_TEXT),
    "parents": pa.list_(_TEXT),
    "present": pa.bool_(),
    "doubtful": pa.list_(pa.struct({"name": _TEXT, "score": _NUMBER, "usual": _NUMBER})),
    "evidence": pa.list_(
        pa.struct(
            {
                "text": _TEXT,
                "share": _NUMBER,
                "path": pa.list_(_TEXT),
                "source": _TEXT,
                "via": _TEXT,
            }
        )
    ),
    "entities": pa.list_(
        pa.struct(
            {"start": _COUNT, "end": _COUNT, "text": _TEXT, "article": _TEXT}
            | {"url": _TEXT, "score": _NUMBER, "wikidata": _TEXT}
        )
    ),
}


class ParquetWriter:
    """Kept values are written as text: their types may change after the schema has gone out."""

    def __init__(self, file: Sink, layout: Layout) -> None:
        self._layout = layout
        lists = {
            ranking.key: pa.list_(
                pa.struct({n: _TYPES.get(n, _TEXT) for n in ranking.fields | ranking.last})
            )
            for ranking in layout.rankings
        }
        self._schema = pa.schema(
            dict.fromkeys(["id", *layout.kept_columns, "status"], _TEXT)
            | lists
            | {n: _TYPES.get(n, _TEXT) for n in (*layout.extras, "error") if n not in lists}
            | dict.fromkeys(layout.language_columns, _TEXT)
        )
        self._writer = pq.ParquetWriter(Forward(file), self._schema, compression="zstd")
        self._held: list[pa.RecordBatch] = []
        self._held_bytes = 0

    def write(self, lines: bytes) -> None:
        rows = decode_rows(lines)
        for column in set(self._layout.language_columns) - {"language"}:
            for row in rows:
                row[column] = row.pop("language", None)
        for name, column in zip(self._layout.keep, self._layout.kept_columns, strict=True):
            for row in rows:
                row[column] = _text(row.get("kept", {}).get(name))
        self._held.append(pa.RecordBatch.from_pylist(rows, self._schema))
        self._held_bytes += len(lines)
        if self._held_bytes >= _GROUP_BYTES:
            self._write_group()

    def close(self) -> None:
        self._write_group()
        self._writer.close()

    def _write_group(self) -> None:
        if self._held:
            self._writer.write_table(pa.Table.from_batches(self._held))
        self._held, self._held_bytes = [], 0


def _text(value: Any) -> str | None:
    return value if value is None or isinstance(value, str) else as_json(value)
