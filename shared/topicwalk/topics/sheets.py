"""A taxonomy as a sheet: with an id and a parent for each topic, or with a column for each tier."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

from topicwalk.errors import TopicError
from topicwalk.options import MAX_TREE_TOPICS
from topicwalk.results import PATH_SEPARATOR

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_OF = "(?:topic|category|concept|term|node|subject)?"
_LANGUAGE = "(?:[a-z]{2}(?:[a-z]{2})?)?"
_ROLES = {
    "id": rf"(?:unique|{_OF})(?:id|code|key|uri|url)|notation|newscode(?:uri|qcode)\w*",
    "parents": rf"(?:parents?|broader){_OF}(?:ids?|code|key|uri|name)?",
    "tiers": r"(?:tier|level|lvl|l|t|category|cat)\d+(?:name|newscode)?|(?:sub)+(?:category|topic)",
    "labels": r"(?:alt(?:ernative)?|other)(?:labels?|names?)|synonyms?|alias(?:es)?|labels",
    "name": rf"{_OF}(?:(?:name|(?:pref)?label|title){_LANGUAGE}|path)?",
    "description": rf"(?:description|definition|scopenote){_LANGUAGE}",
    "keywords": r"keywords",
    "retired": r"retired(?:date)?|deprecated",
}
_ADDRESS = re.compile(r"<\w+:[^\s<>]+>")
_FENCE = "```"  # Left from a chat's answer.
_HEADER_ROWS = 20
_NO = ("", "0", "-1", "false", "no", "none", "null", "n/a", "nan", "-")

Columns = dict[str, list[int]]


def text_sheet(text: str, path: Path) -> list[dict[str, Any]] | None:
    """None if the text has no header of a taxonomy."""
    for delimiter in "\t,;|":
        try:
            if _header(_rows(text[: 1 << 16], delimiter)):
                return _entries(list(islice(_rows(text, delimiter), 20 * MAX_TREE_TOPICS)), path)
        except csv.Error as error:
            raise TopicError(f"{path} cannot be read as a table: {error}") from error
    for delimiter in "\t;," if _ADDRESS.search(text, 0, 1 << 16) else "":
        if subjects := _subjects(list(islice(_rows(text, delimiter), MAX_TREE_TOPICS + 100)), path):
            return subjects
    return None


def _subjects(rows: list[list[str]], path: Path) -> list[dict[str, Any]]:
    """Annif's list as a spreadsheet saves it: rows of an address and a label, below any title."""
    subjects: list[dict[str, Any]] = []
    for number, row in enumerate(rows, 1):
        cells = [cell.strip() for cell in row if cell.strip() not in ("", _FENCE)]
        ids, labels = (
            [c for c in cells if bool(_ADDRESS.fullmatch(c)) == is_id] for is_id in (True, False)
        )
        if ids and labels:
            subjects.append({"id": ids[0][1:-1], "name": labels[0]})
        elif cells and subjects and not cells[0].startswith("#"):
            raise TopicError(f"{path}, row {number}: a subject is <address> and its label")
    return subjects


def _rows(text: str, delimiter: str) -> Iterable[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)


def workbook_sheet(path: Path) -> list[dict[str, Any]]:
    from topicwalk.documents.workbook import sheets_of

    found = {}
    for name, rows in sheets_of(path):
        if _header(top := list(islice(rows, _HEADER_ROWS))):
            found[name] = _entries([*top, *rows], path)
    if len(found) > 1:
        raise TopicError(f"{path} has taxonomies on {', '.join(map(repr, found))}: save one alone")
    if not found:
        raise TopicError(
            f"{path} has no header of a taxonomy. It needs the columns id, name and parent, or "
            "one for each tier, such as Tier 1 and Tier 2"
        )
    return next(iter(found.values()))


def _header(rows: Iterable[list[str]]) -> tuple[int, Columns] | None:
    """Where the rows start, and the columns of each role."""
    for number, row in enumerate(islice(rows, _HEADER_ROWS), 1):
        columns: Columns = defaultdict(list)
        for at, cell in enumerate(row):
            heading = re.sub(r"[\W_]", "", cell.lower())
            role = next(
                (role for role in _ROLES if heading and re.fullmatch(_ROLES[role], heading)), ""
            )
            columns[role].append(at)
        columns["tiers"].sort(key=lambda at: _tier(row[at]))
        if columns["tiers"] and "sub" in row[columns["tiers"][0]].lower():  # Category, Subcategory.
            columns["tiers"][:0], columns["name"] = columns["name"][:1], columns["name"][1:]
        beside = any(columns[role] for role in ("id", "parents", "description", "keywords"))
        if len(columns["tiers"]) > 1 or (columns["name"] and beside):
            columns["name"].sort(key=lambda at: not re.search(r"(?i)[\W_]en\b", row[at]))
            return number, columns
    return None


def _tier(heading: str) -> int:
    number = re.search(r"\d+", heading)
    return int(number[0]) if number else heading.lower().count("sub")


def _entries(rows: list[list[str]], path: Path) -> list[dict[str, Any]]:
    start, columns = _header(rows) or (0, {})
    placed: list[tuple[dict[str, Any], tuple[str, ...]]] = []
    steps: list[str] = []
    spellings: dict[tuple[str, ...], str] = {}
    width = len(rows[start - 1])
    for number, row in enumerate(rows[start:], start + 1):
        row = [" ".join(cell.split()) for cell in row] + [""] * (width - len(row))
        cells = {role: row[columns[role][0]] if columns[role] else "" for role in _ROLES}
        tiers = [row[at] for at in columns["tiers"]] if len(columns["tiers"]) > 1 else []
        while tiers and not tiers[-1]:
            tiers.pop()
        if row[0] == _FENCE:
            continue
        if not (cells["name"] or tiers):
            if cells["id"]:
                raise TopicError(f"{path}, row {number}: the topic {cells['id']!r} has no name")
            continue
        # Empty cells on the left mean the same as in the row above.
        first = next((at for at, cell in enumerate(tiers) if cell), 0)
        if first > len(steps):
            raise TopicError(f"{path}, row {number}: {tiers[first]!r} has no tier above it")
        steps = steps[:first]
        for tier in filter(None, tiers):  # Typed again in each row, a tier is spelt in many ways.
            key = unicodedata.normalize("NFC", tier).casefold().removesuffix(".")
            steps.append(spellings.setdefault((*steps, key), tier))
        if cells["retired"].lower() in _NO:
            placed.append((_entry(cells, steps), tuple(steps)))
    return _linked(placed)


def _entry(cells: dict[str, str], steps: list[str]) -> dict[str, Any]:
    entry: dict[str, Any] = {"name": cells["name"] or steps[-1]}
    entry |= {role: cells[role] for role in ("id", "description") if cells[role]}
    for role, separators in (("parents", "[|;]"), ("labels", "[|;,]"), ("keywords", "[|;,]")):
        if listed := [each.strip() for each in re.split(separators, cells[role]) if each.strip()]:
            entry[role] = listed
    return entry


def _linked(placed: list[tuple[dict[str, Any], tuple[str, ...]]]) -> list[dict[str, Any]]:
    """Tiers count before a column of parents. A tier is a name or a code, and needs no row."""
    ids: dict[tuple[str, ...], str] = {}
    for entry, steps in placed:
        if steps:
            ids.setdefault(steps, entry.setdefault("id", PATH_SEPARATOR.join(steps)))
    known = {each for entry, _ in placed for each in (entry.get("id"), entry["name"])}
    entries = []
    for entry, steps in placed:
        parents: list[str] = []
        for above in (steps[:end] for end in range(1, len(steps))):
            if above not in ids:
                ids[above] = PATH_SEPARATOR.join(above)
                entries.append({"id": ids[above], "name": above[-1], "parents": parents})
            parents = [ids[above]]
        if steps:
            entry["parents"] = parents
        elif named := entry.pop("parents", None):
            split = (
                p.strip() for each in named for p in ([each] if each in known else each.split(","))
            )
            entry["parents"] = [each for each in split if each in known or each.lower() not in _NO]
        entries.append(entry)
    return entries
