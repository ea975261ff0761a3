"""Which groups a row belongs to, by the value, the tags or the date in a kept column."""

import re
import unicodedata
from collections.abc import Hashable, Mapping
from datetime import date
from itertools import islice
from typing import Any, Protocol

from topicwalk.documents.columns import fold, listed_items
from topicwalk.errors import InputError, LimitError
from topicwalk.output.layout import as_json
from topicwalk.report.periods import Every, Order, Readings, period_name, periods, readings_of

MAX_GROUPS = 100
MAX_TAGS = 50_000
MAX_PERIODS = 2_000
NO_VALUE = "(empty)"

_NUMBER = re.compile(r"(^-?\d+(?:\.\d+)?|\d+)")
_TAGS_SHOWN = 24
_OF_TAGS = re.compile("tags?$|(?:keywords|labels|categories|topics|subjects|genres|themes)$")
_STACK_EXCHANGE = re.compile(r"(?:<[^<>\s]+>)+|\|(?:[^|]+\|)+")
_MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "-"})


class Grouping(Protocol):
    def keys(self, value: Any) -> list[Hashable]: ...

    def check_room(self, count: int) -> None: ...

    def arranged(self, sizes: Mapping[Any, int]) -> dict[str, list[Any]]:
        """The groups to show, in order, each with its keys. `sizes` counts every key's rows."""


def cell_text(value: object) -> str:
    """The same text whether the results were JSON, where 2024 is a number, or a table."""
    return value if isinstance(value, str) else "" if value is None else as_json(value)


class Values:
    """A group for each value. In a column of tags, one for each of the commonest tags."""

    def __init__(self, column: str, separator: str | None) -> None:
        self._column, self._has_tags = column, bool(separator or _OF_TAGS.search(fold(column)))
        self._separator = re.escape(separator) if separator else "[;|,]" if self._has_tags else ""
        self._spellings: dict[str, str] = {}

    def keys(self, value: Any) -> list[Hashable]:
        text = unicodedata.normalize("NFC", cell_text(value).strip())
        if (tags := self._tags(value, text)) is None:
            return [text or NO_VALUE]
        self._has_tags = True
        named = (self._spellings.setdefault(t.casefold(), t) for t in map(str.strip, tags) if t)
        return list(dict.fromkeys(named)) or [NO_VALUE]

    def _tags(self, value: Any, text: str) -> list[str] | None:
        if isinstance(value, list):
            return [unicodedata.normalize("NFC", cell_text(each)) for each in value]
        if _STACK_EXCHANGE.fullmatch(text):
            return re.split("[<>|]", text)
        if (listed := listed_items(text)) is not None:
            return listed
        return re.split(self._separator, text) if self._separator else None

    def check_room(self, count: int) -> None:
        if self._has_tags and count > MAX_TAGS:
            raise LimitError(f"the column {self._column!r} has more than {MAX_TAGS:,} tags")
        if not self._has_tags and count > MAX_GROUPS:
            raise LimitError(
                f"the column {self._column!r} has more than {MAX_GROUPS} different values, and "
                "each would get a chart; group by a coarser column, add --every month for dates, "
                "or --separator for tags"
            )

    def arranged(self, sizes: Mapping[Any, int]) -> dict[str, list[Any]]:
        names = sorted(sizes, key=_natural)
        if self._has_tags and len(names) > MAX_GROUPS:
            names = sorted(names, key=lambda name: (name == NO_VALUE, -sizes[name]))[:_TAGS_SHOWN]
        return {name: [name] for name in names}


def _natural(value: str) -> tuple[bool, list[Any]]:
    """Week 9 comes before Week 10, and the group without a value last."""
    parts = _NUMBER.split(value.casefold())
    return value == NO_VALUE, [float(part) if at % 2 else part for at, part in enumerate(parts)]


class Periods:
    """Whether 3/5/2024 is in March or in May is settled at the end, by the column's other dates."""

    def __init__(self, column: str, every: Every, order: Order | None) -> None:
        self._column, self._every, self._order = column, every, order
        self._cells: dict[Readings, str] = {}

    def keys(self, value: Any) -> list[Hashable]:
        if (cell := cell_text(value).strip()).lower() in _MISSING:
            return [NO_VALUE]
        readings = readings_of(cell, self._every)
        if not (readings.dmy or readings.mdy):
            raise InputError(
                f"the column {self._column!r} has {cell[:60]!r}, which is no date that tells the "
                f"{self._every}: write it as 2024-03-05, or leave it empty"
            )
        self._cells.setdefault(readings, cell)
        return [readings]

    def check_room(self, count: int) -> None:
        if count > 13 * MAX_PERIODS:  # A month may be paired with any other.
            raise self._too_many()

    def arranged(self, sizes: Mapping[Any, int]) -> dict[str, list[Any]]:
        if not self._cells:
            raise InputError(f"the column {self._column!r} is empty, and so has no dates")
        order, members = self._settled(), dict[date, list[Any]]()
        for readings in self._cells:
            members.setdefault(getattr(readings, order), []).append(readings)
        starts = list(islice(periods(min(members), max(members), self._every), MAX_PERIODS + 1))
        if len(starts) > MAX_PERIODS:
            raise self._too_many(f", from {min(members)} to {max(members)}")
        groups = {period_name(start, self._every): members.get(start, []) for start in starts}
        return groups | ({NO_VALUE: [NO_VALUE]} if NO_VALUE in sizes else {})

    def _settled(self) -> str:
        against = {
            order: next(
                (cell for each, cell in self._cells.items() if not getattr(each, order)), ""
            )
            for order in ([self._order] if self._order else ["dmy", "mdy"])
        }
        possible = [order for order, cell in against.items() if not cell]
        if not possible:
            cells = " and ".join(
                f"{cell!r}, which is not {order}" for order, cell in against.items()
            )
            raise InputError(f"the column {self._column!r} has {cells}: write all dates alike")
        doubts = [
            c for each, c in self._cells.items() if each.dmy != each.mdy and not each.is_dotted
        ]
        if len(possible) > 1 and doubts:
            raise InputError(
                f"in the column {self._column!r}, {doubts[0]!r} could have the day or the month "
                "first: add --date-order dmy or --date-order mdy"
            )
        return possible[0]

    def _too_many(self, span: str = "") -> LimitError:
        return LimitError(
            f"the column {self._column!r} spans more than {MAX_PERIODS:,} {self._every}s{span}: "
            "choose a longer period, or correct a stray date"
        )
