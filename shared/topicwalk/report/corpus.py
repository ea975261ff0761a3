"""One pass over a file of results, which keeps only the totals."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import msgspec

from topicwalk.documents.columns import TEXT_NAMES, find_column, fold, listing
from topicwalk.errors import InputError, OptionsError
from topicwalk.report.grouping import Grouping, Periods, Values, cell_text
from topicwalk.report.periods import Every, Order, readings_of
from topicwalk.report.totals import Subject, Totals, total_listed, total_topics
from topicwalk.results import Result

_ASKED_BY = {"categories": "--categories 5", "entities": "--entities"}


@dataclass
class Group:
    """Some of the documents: how many have each status, and the totals of what is charted."""

    statuses: Counter[str] = field(default_factory=Counter)
    topics: Totals = field(default_factory=dict)

    def add(self, other: Group) -> None:
        self.statuses.update(other.statuses)
        for name, total in other.topics.items():
            self.topics[name] = self.topics[name] + total if name in self.topics else total


@dataclass
class Corpus:
    """`groups` are by the kept column `by`, in order. `left_out` more tags have none."""

    whole: Group
    by: str | None
    groups: dict[str, Group]
    of: Subject = "topics"
    every: Every | None = None
    left_out: int = 0


def read_corpus(
    batches: Iterable[Sequence[Mapping[str, Any]]],
    by: str | None = None,
    of: Subject = "topics",
    every: Every | None = None,
    order: Order | None = None,
    separator: str | None = None,
) -> Corpus:
    """Add up rows as `topicwalk.output.read_results` gives them."""
    parsed = map(_results, filter(None, batches))
    if (first := next(parsed, None)) is None:
        raise InputError("there are no results to chart: the file has no rows")
    by = by if by is not None or not every else _date_column(first, every)
    grouping: Grouping = Periods(by or "", every, order) if every else Values(by or "", separator)
    whole, parts = Group(), defaultdict[Hashable, Group](Group)
    for results in chain([first], parsed):
        whole.add(_total(results, of))
        if by is not None:
            split = _split(results, by, grouping)
            grouping.check_room(len(parts) + sum(key not in parts for key in split))
            for key, members in split.items():
                parts[key].add(_total(members, of))
    _check_totals(whole, of)
    if by is None:
        return Corpus(whole, by, {}, of)
    groups = {}
    for name, keys in grouping.arranged({k: p.statuses.total() for k, p in parts.items()}).items():
        groups[name] = Group()
        for key in keys:
            groups[name].add(parts.pop(key))
    return Corpus(whole, by, groups, of, every, len(parts))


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


def _total(results: list[Result], of: Subject) -> Group:
    def text_of(row: int) -> str:
        """Results hold no text, unless a column of it was kept."""
        kept = results[row].kept or {}
        return " ".join(cell_text(kept[name]) for name in kept if fold(name) in TEXT_NAMES).strip()

    totals = (
        total_topics(results, text_of) if of == "topics" else total_listed(results, of, text_of)
    )
    return Group(Counter([result.status for result in results]), totals)


def _check_totals(whole: Group, of: Subject) -> None:
    if of != "topics" and not whole.topics:
        raise OptionsError(f"these results have no {of}; classify with {_ASKED_BY[of]}")
    for name, total in whole.topics.items():
        if not math.isfinite(total.score):
            raise InputError(f"a score of the topic {name!r} is not a finite number")


def _split(results: list[Result], by: str, grouping: Grouping) -> dict[Hashable, list[Result]]:
    members = defaultdict(list)
    column = by
    for result in results:
        kept = result.kept or {}
        if column not in kept:
            column = _kept_column(result, by)
        for key in grouping.keys(kept[column]):
            members[key].append(result)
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


def _date_column(results: list[Result], every: Every) -> str:
    """The only kept column that starts with dates."""

    def has_dates(name: str) -> bool:
        cells = [cell_text((row.kept or {}).get(name)).strip() for row in results[:50]]
        dates = sum(any(readings_of(cell, every)[:2]) for cell in cells)
        return 2 * dates > sum(map(bool, cells))

    columns = list(filter(has_dates, results[0].kept or {}))
    if not columns:
        raise OptionsError("--every needs a column of dates: keep it with `classify --keep NAME`")
    if columns[1:]:
        raise OptionsError(f"the dates could be in {listing(columns)}: choose with --by")
    return columns[0]
