"""From records to documents."""

from typing import Any

from topicwalk.batch import Documents
from topicwalk.documents.columns import FILE_COLUMN, Fields, find_column
from topicwalk.documents.records import Records, Row
from topicwalk.files import limits
from topicwalk.strings import Strings

_ABSENT: Any = object()
_JOINT = "\n\n"


class _BadValue(Exception):
    pass


def to_documents(
    records: Records,
    fields: Fields,
    kept_names: tuple[str, ...],
    file: str,
    first_number: int | None,
) -> Documents:
    """Without `first_number`, an id that would be the row's number is left empty."""
    errors = dict(records.errors)
    kept = {
        name: _kept(records, column, file if name == FILE_COLUMN else None, errors)
        for name, column in zip(kept_names, fields.keep, strict=True)
    }
    texts = _texts(records, fields.text, errors)
    for index in errors:
        texts[index] = ""
    ids = _ids(records, fields.id, first_number)
    return Documents(Strings.from_list(ids), Strings.from_list(texts), errors, kept)


def _values(records: Records, column: str) -> list[Any]:
    """A row that lacks the column may spell it otherwise, or have it nested: `meta.title`."""
    try:
        return [row[column] for row in records.rows]
    except KeyError:
        spelled = [name for name in records.columns if find_column([name], column)]
        path = column.split(".")
        return [_search(row, [column, *spelled], path) for row in records.rows]


def _search(row: Row, spellings: list[str], path: list[str]) -> Any:
    for name in spellings:
        if name in row:
            return row[name]
    if len(path) == 1:
        return _ABSENT
    value: Any = row
    for step in path:
        if not isinstance(value, dict) or (key := find_column(value, step)) is None:
            return _ABSENT
        value = value[key]
    return value


def _texts(records: Records, names: tuple[str, ...], errors: dict[int, str]) -> list[str]:
    columns = [_values(records, name) for name in names]
    if len(columns) == 1 and set(map(type, columns[0])) == {str}:
        return columns[0]
    texts = []
    for index, values in enumerate(zip(*columns, strict=True)):
        try:
            texts.append(_join(names, values))
        except _BadValue as problem:
            texts.append("")
            errors.setdefault(index, f"{records.place(index)}: {problem}")
    return texts


def _join(names: tuple[str, ...], values: tuple[Any, ...]) -> str:
    parts = []
    for value in values:
        if isinstance(value, str):
            if value:
                parts.append(value)
        elif value is not None and value is not _ABSENT and value == value:  # NaN is pandas' null.
            raise _BadValue(f"the field {names[values.index(value)]!r} is not text")
    if not parts and all(value is _ABSENT for value in values):
        raise _BadValue(f"no field {' or '.join(map(repr, names))}")
    return _JOINT.join(parts)


def _ids(records: Records, column: str | None, first_number: int | None) -> list[str]:
    ids = [""] * len(records.rows)
    if column is not None:
        ids = [v if v and type(v) is str else _id_text(v) for v in _values(records, column)]
    if first_number is None or all(ids):
        return ids
    return [id_ or str(number) for number, id_ in enumerate(ids, first_number)]


def _id_text(value: Any) -> str:
    if isinstance(value, dict) and len(value) == 1:  # MongoDB exports {"$oid": "…"}.
        (value,) = value.values()
    if value is _ABSENT or value is None or value == "" or isinstance(value, list | dict):
        return ""
    return str(value).lower() if isinstance(value, bool) else str(value)


def _kept(records: Records, column: str, default: str | None, errors: dict[int, str]) -> list[Any]:
    values = _values(records, column)
    for index, value in enumerate(values):
        try:
            values[index] = default if value is _ABSENT else _portable(value)
        except _BadValue as problem:
            values[index] = None
            errors.setdefault(index, f"{records.place(index)}: the field {column!r} {problem}")
    return values


def _portable(value: Any, depth: int = 0) -> Any:
    """A value that every message and output can hold."""
    if depth > limits.MAX_VALUE_DEPTH:
        raise _BadValue(f"is nested deeper than the limit of {limits.MAX_VALUE_DEPTH} levels")
    if isinstance(value, dict):
        return {key: _portable(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_portable(item, depth + 1) for item in value]
    return str(value) if isinstance(value, int) and value.bit_length() > 63 else value
