"""Whether a file's one JSON object is a document, or holds the documents."""

from typing import Any

from topicwalk.documents.columns import TEXT_NAMES, fold, is_prose, listing
from topicwalk.documents.options import ReadOptions
from topicwalk.documents.records import Row
from topicwalk.errors import InputError

_WRAPPERS = {"documents", "docs", "texts", "data", "rows", "records", "items", "results"}
_WRAPPERS |= {"articles", "posts", "reviews", "messages", "tweets", "children", "hits"}
_LEVELS = 3
_SAMPLE = 200


def items_of(top: Row, options: ReadOptions) -> list[Any] | None:
    """None if it is a document itself."""
    if (frame := _frame(top)) is not None:
        return frame
    found, asked = _lists(top), options.text_fields
    for path, items in found.items():
        if inner := {
            n: n[len(path) + 1 :] for n in asked if n.lower().startswith(f"{path.lower()}.")
        }:
            return [_with_paths(item, inner) for item in items]
    if {fold(name.partition(".")[0]) for name in asked} & {
        fold(key) for key in top if key not in found
    }:
        return None
    wrapped = [path for path in found if fold(path.rpartition(".")[2]) in _WRAPPERS]
    own = [key for key in top if fold(key) in ("text", "body", "content") and type(top[key]) is str]
    with_text = [path for path in found if _text_key(found[path])]
    if own:
        paths = [path for path in wrapped if path in with_text]
    elif "id" in top or len(wrapped) == 1:
        paths = wrapped
    else:
        paths = with_text or wrapped
        own = [key for key in top if is_prose([top[key]])] if not wrapped and not asked else []
    if len(paths) + len(own) > 1 and paths:
        choices = [*own, *(f"{path}.{_text_key(found[path]) or 'NAME'}" for path in paths)]
        raise InputError(f"the text could be in {listing(choices)}: choose with --text-field")
    return found[paths[0]] if paths else None


def _with_paths(item: Any, names: dict[str, str]) -> Any:
    if not isinstance(item, dict):
        return dict.fromkeys(names, item)
    values = {fold(key): value for key, value in item.items()}
    return item | {path: values[fold(name)] for path, name in names.items() if fold(name) in values}


def _frame(top: Row) -> list[Row] | None:
    """The rows of a data frame, in the layouts that pandas writes."""
    if top.keys() - {"index"} == {"columns", "data"} and _all([*top.values()], list):
        names = list(map(str, top["columns"]))
        rows = top["data"]
        return [dict(zip(names, row, strict=False)) for row in rows] if _all(rows, list) else None
    columns = list(top.values())
    if _all(columns, list) and len(set(map(len, columns))) == 1:
        if any(_all(column, dict) for column in columns) and "text" not in map(fold, top):
            return None
        if len(top) > 1 or not _all(columns[0], dict):
            rows = [dict(zip(top, values, strict=True)) for values in zip(*columns, strict=True)]
            return rows if len(top) > 1 or fold(*top) not in _WRAPPERS else None
    if not _all(columns, dict):
        return None
    inner = list(dict.fromkeys(key for column in columns for key in column))
    has_text_inside = not TEXT_NAMES.isdisjoint(map(fold, inner))
    has_text_outside = not TEXT_NAMES.isdisjoint(map(fold, top))
    if all(map(str.isdigit, inner)) or (has_text_outside and not has_text_inside):
        if any(isinstance(value, list) for value in columns[0].values()) and len(top) == 1:
            return None
        return [{name: column.get(key) for name, column in top.items()} for key in inner]
    alike = len(top) > 1 and all(column.keys() & columns[0].keys() for column in columns)
    if alike or all(map(str.isdigit, top)):
        return [row if "id" in map(fold, row) else row | {"id": key} for key, row in top.items()]
    return None


def _all(values: list[Any], kind: type) -> bool:
    return bool(values) and all(isinstance(value, kind) for value in values)


def _lists(top: Row, prefix: str = "", levels: int = _LEVELS) -> dict[str, list[Any]]:
    """By their paths."""
    found: dict[str, list[Any]] = {}
    for key, value in top.items():
        if isinstance(value, list):
            found[prefix + key] = value
        elif isinstance(value, dict) and levels > 1:
            found |= _lists(value, f"{prefix}{key}.", levels - 1)
    return found


def _text_key(items: list[Any]) -> str | None:
    """Where the items of a list seem to have a text."""
    rows = [item for item in items[:_SAMPLE] if isinstance(item, dict)]
    for key in dict.fromkeys(key for row in rows for key in row):
        if fold(key) in TEXT_NAMES or is_prose([row.get(key) for row in rows]):
            return key
    return "text" if is_prose(items[:_SAMPLE]) and not rows else None
