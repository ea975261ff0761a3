"""One pass over a file of results, which keeps only the totals."""

from __future__ import annotations

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec

from topicwalk.documents.columns import TEXT_NAMES, find_column, fold, listing
from topicwalk.errors import InputError, LimitError, OptionsError
from topicwalk.output.layout import as_json
from topicwalk.report.totals import Totals, add_totals, total_topics
from topicwalk.results import Result

MAX_GROUPS = 100
NO_VALUE = "(empty)"

_NUMBER = re.compile(r"(^-?\d+(?:\.\d+)?|\d+)")


@dataclass
class Group:
    """Some of the documents: how many have each status, and the totals of their topics."""

    statuses: Counter[str] = field(default_factory=Counter)
    topics: Totals = field(default_factory=dict)

    def add(self, other: Group) -> None:
        self.statuses.update(other.statuses)
        self.topics = add_totals(self.topics, other.topics)


@dataclass
class Corpus:
    """`groups` has an entry for each value of the kept column `by`, in natural order."""

    whole: Group
    by: str | None
    groups: dict[str, Group]


def read_corpus(batches: Iterable[Sequence[Mapping[str, Any]]], by: str | None = None) -> Corpus:
    """Add up rows as `topicwalk.output.read_results` gives them."""
    whole, groups = Group(), defaultdict[str, Group](Group)
    for rows in filter(None, batches):
        results = _results(rows)
        whole.add(_total(results))
        if by is not None:
            for value, members in _split(results, by).items():
                groups[value].add(_total(members))
                if len(groups) > MAX_GROUPS:
                    raise LimitError(
                        f"the column {by!r} has more than {MAX_GROUPS} different values, and each "
                        "would get a chart; group by a coarser column, such as a year or a source"
                    )
    if not whole.statuses:
        raise InputError("there are no results to chart: the file has no rows")
    for name, total in whole.topics.items():
        if not math.isfinite(total.score):
            raise InputError(f"a score of the topic {name!r} is not a finite number")
    return Corpus(whole, by, {value: groups[value] for value in sorted(groups, key=_natural)})


def _results(rows: Sequence[Mapping[str, Any]]) -> list[Result]:
    results = []
    for row in rows:
        try:
            results.append(msgspec.convert(row, Result))
        except msgspec.ValidationError as error:
            raise InputError(
                f"the row with id {row['id']!r} is not a result ({error}); give a file that "
                "`topicwalk classify` or a job wrote"
            ) from None
    return results


def _total(results: list[Result]) -> Group:
    statuses = Counter[str]([result.status for result in results])
    return Group(statuses, total_topics(results, lambda row: _kept_text(results[row])))


def _kept_text(result: Result) -> str:
    """Results hold no text, unless a column of it was kept."""
    kept = result.kept or {}
    return " ".join(_cell(kept[name]) for name in kept if fold(name) in TEXT_NAMES).strip()


def _split(results: list[Result], by: str) -> dict[str, list[Result]]:
    members = defaultdict(list)
    column = by
    for result in results:
        kept = result.kept or {}
        if column not in kept:
            column = _kept_column(result, by)
        value = unicodedata.normalize("NFC", _cell(kept[column]).strip())
        members[value or NO_VALUE].append(result)
    return members


def _kept_column(result: Result, name: str) -> str:
    columns = list(result.kept or {})
    if (column := find_column(columns, name)) is None:
        others = f"it has {listing(columns)}" if columns else "it has no input columns"
        raise OptionsError(
            f"the result with id {result.id!r} has no column {name!r} ({others}); "
            f"classify with --keep {name!r}"
        )
    return column


def _cell(value: object) -> str:
    """The same text whether the results were JSON, where 2024 is a number, or a table."""
    return value if isinstance(value, str) else "" if value is None else as_json(value)


def _natural(value: str) -> tuple[bool, list[Any]]:
    """Week 9 comes before Week 10, and the group without a value last."""
    parts = _NUMBER.split(value.casefold())
    return value == NO_VALUE, [float(part) if at % 2 else part for at, part in enumerate(parts)]
