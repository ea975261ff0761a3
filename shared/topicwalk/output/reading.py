"""Results read back from any format that we write."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import msgspec

from topicwalk.errors import InputError
from topicwalk.output.layout import OWN_COLUMN, TOLD_PREFIX, kept_name
from topicwalk.output.writers import FORMULA
from topicwalk.results import PATH_SEPARATOR

if TYPE_CHECKING:
    from topicwalk.documents.inputs import Inputs

_LANGUAGE = re.compile(f"(?:{TOLD_PREFIX})*language", re.IGNORECASE)
_RANKINGS = {
    "topics": {"topic": "name", "topic_id": "id"}
    | {n: n for n in ("score", "relevance", "paths", "evidence", "parents")},
    "categories": {"category": "name", "category_score": "score"},
}


def read_results(inputs: "Inputs") -> Iterator[list[dict[str, Any]]]:
    """Batches of rows as JSON Lines has them. From a table, kept values come back as text."""
    from topicwalk.documents import read_records

    for records in read_records(inputs):
        for problem in records.errors.values():
            raise InputError(f"the results cannot be read: {problem}")
        rows = []
        for index, row in enumerate(records.rows):
            try:
                rows.append(_result(row, guarded=records.unit == "line"))
            except (AttributeError, KeyError, TypeError, ValueError):
                raise InputError(
                    f"{records.place(index)} is not a result; give a file that "
                    "`topicwalk classify` or a job wrote"
                ) from None
        if rows:
            yield rows


def _result(row: dict[str, Any], guarded: bool) -> dict[str, Any]:
    if "status" not in row:
        row = {name.lower() if OWN_COLUMN.fullmatch(name) else name: row[name] for name in row}
    language = _language(row)
    if "topic_1" in row:
        if guarded:
            row = {_unguarded(name): _unguarded(cell) for name, cell in row.items()}
        row |= {key: _ranked(row, fields) or None for key, fields in _RANKINGS.items()}
        row["status"] = row["status"].strip().lower()
        row["entities"] = msgspec.json.decode(row.get("entities") or "null")
    result = {"id": row["id"], "status": row["status"], "topics": row["topics"] or []}
    for topic in result["topics"]:
        if "id" in topic:
            topic.setdefault("parents", [])
        if topic.get("evidence"):
            topic["evidence"] = _without_nulls(topic["evidence"])
    if row.get("entities"):
        row["entities"] = _without_nulls(row["entities"])
    result |= {key: row[key] for key in ("error", "categories", "entities") if row.get(key)}
    result |= language
    kept = row.get("kept")
    if not isinstance(kept, dict):
        kept = {kept_name(name): row[name] for name in row if not OWN_COLUMN.fullmatch(name)}
    return result | {"kept": kept} if kept else result


def _without_nulls(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Parquet has a null for each field that a row leaves out."""
    return [{key: value for key, value in each.items() if value is not None} for each in entries]


def _language(row: dict[str, Any]) -> dict[str, str | None]:
    """Takes the row's own out of it. A kept column of that name stands before the status."""
    names = list(row)
    for name in names[names.index("status") :]:
        if _LANGUAGE.fullmatch(name):
            return {"language": row.pop(name) or None}
    return {}


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def _value(key: str, cell: str) -> Any:
    if key in ("score", "relevance"):  # At most 1, so a comma can only be Excel's decimal mark.
        return float(cell.replace(",", "."))
    if key == "parents":
        return cell.split(PATH_SEPARATOR)
    return cell.strip() if key in ("name", "id") else msgspec.json.decode(cell)


def _ranked(row: dict[str, str], fields: dict[str, str]) -> list[dict[str, Any]]:
    entries: list[dict[str, Any]] = []
    while row.get(f"{next(iter(fields))}_{len(entries) + 1}"):
        cells = {key: row.get(f"{column}_{len(entries) + 1}") for column, key in fields.items()}
        entries.append({key: _value(key, cell) for key, cell in cells.items() if cell})
    return entries
