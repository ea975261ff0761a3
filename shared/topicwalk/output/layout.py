"""A result as one row of a flat table."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import msgspec

from topicwalk.options import Options
from topicwalk.results import PATH_SEPARATOR

Cell = str | int | float | bool | None

KEPT_PREFIX, TOLD_PREFIX = "input_", "told_"
# Who has these names, whatever the options. A kept column that has one gets the prefix.
OWN_COLUMN = re.compile(
    r"id|status|error|entities|topics|categories|kept"
    r"|(?:topic|score|relevance|paths|evidence|category|category_score|type|topic_id|parents)_\d+",
    re.IGNORECASE,
)
_SHARED_NAME = re.compile(f"(?:{KEPT_PREFIX})*(?:{OWN_COLUMN.pattern})", re.IGNORECASE)


@dataclass(frozen=True)
class Ranking:
    """A list in a result, such as `topics`: `count` entries, each with the columns in `fields`."""

    key: str
    count: int
    fields: dict[str, str]
    last: dict[str, str] = field(default_factory=dict)  # Columns at the end of the row.


@dataclass(frozen=True)
class Layout:
    """The columns follow from the options, so that the first row can be written at once."""

    rankings: tuple[Ranking, ...]
    extras: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    has_language: bool = False

    @staticmethod
    def of(
        options: Options, topic_count: int, keep: Sequence[str] = (), tree: bool = False
    ) -> Layout:
        measure = "paths" if options.method == "paths" else "relevance"
        fields = {"name": "topic", "score": "score", measure: measure}
        if options.explain:
            fields["evidence"] = "evidence"
        last = {"id": "topic_id", "parents": "parents"} if tree else {}
        rankings = [Ranking("topics", min(options.top or topic_count, topic_count), fields, last)]
        if options.categories:
            fields = {"name": "category", "score": "category_score"}
            rankings.append(Ranking("categories", options.categories, fields))
        return Layout(
            tuple(rankings), ("entities",) if options.with_entities else (), tuple(keep), True
        )

    @cached_property
    def kept_columns(self) -> list[str]:
        return [KEPT_PREFIX + name if _SHARED_NAME.fullmatch(name) else name for name in self.keep]

    @cached_property
    def language_columns(self) -> list[str]:
        """The last column. A kept one that is called `language` holds on to that name."""
        name, taken = "language", {name.lower() for name in self.keep}
        while name in taken:
            name = TOLD_PREFIX + name
        return [name] * self.has_language

    @cached_property
    def columns(self) -> list[str]:
        ranked, last = (
            [
                f"{column}_{rank}"
                for ranking in self.rankings
                for rank in range(1, ranking.count + 1)
                for column in (ranking.last if is_last else ranking.fields).values()
            ]
            for is_last in (False, True)
        )
        own = ["status", *ranked, *self.extras, "error", *last, *self.language_columns]
        return ["id", *self.kept_columns, *own]

    def cells(self, result: dict[str, Any]) -> list[Cell]:
        kept = result.get("kept", {})
        row = [result["id"], *[kept.get(name) for name in self.keep], result["status"]]
        for ranking in self.rankings:
            entries = result.get(ranking.key, [])[: ranking.count]
            row += [entry.get(name) for entry in entries for name in ranking.fields]
            row += [None] * ((ranking.count - len(entries)) * len(ranking.fields))
        row += [result.get(name) for name in (*self.extras, "error")]
        for ranking in (each for each in self.rankings if each.last):
            entries = result.get(ranking.key, [])[: ranking.count]
            row += [cell for e in entries for cell in (e["id"], PATH_SEPARATOR.join(e["parents"]))]
            row += [None] * ((ranking.count - len(entries)) * len(ranking.last))
        row += [result.get("language")] * self.has_language
        return [as_json(cell) if type(cell) in (list, dict) else cell for cell in row]


def kept_name(column: str) -> str:
    """The name that a kept column had in the input."""
    return column.removeprefix(KEPT_PREFIX) if _SHARED_NAME.fullmatch(column) else column


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def decode_rows(lines: bytes) -> list[dict[str, Any]]:
    return _DECODER.decode_lines(lines)


_DECODER = msgspec.json.Decoder()
