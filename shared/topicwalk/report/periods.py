"""Dates as people write them, and the days, weeks, months or years that they fall in."""

import functools
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Literal, NamedTuple

from dateutil import parser

Every = Literal["day", "week", "month", "year"]
Order = Literal["dmy", "mdy"]

_EITHER_ORDER = re.compile(r"\d\d?([./-]) ?\d\d?\1 ?\d{2,4}\b")
_NUMBER = re.compile(r"(\d{5}|\d{9,10}|\d{12,13})(?:[.,]\d+)?")
_EXCELS_FIRST_DAY, _UNIX_FIRST_DAY = date(1899, 12, 30), date(1970, 1, 1)
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 3)  # What differs by them was not written.
_LONGEST = 80


class Readings(NamedTuple):
    """The first day of a date's period, if the day comes first and if the month does.

    `is_dotted` is as in 05.03.2024, which nobody writes for the third of May.
    """

    dmy: date | None
    mdy: date | None
    is_dotted: bool = False


def readings_of(cell: str, every: Every) -> Readings:
    """Both are None if it is no date, or one too vague. A time and its zone change nothing."""
    if re.match(r"\d{4}-\d\d-\d\d[T ]", cell):
        cell = cell[:10]
    elif found := _EITHER_ORDER.match(cell):
        cell = found[0].replace(" ", "")
    return _readings(cell[:_LONGEST], every)


@functools.lru_cache(50_000)
def _readings(cell: str, every: Every) -> Readings:
    if found := _EITHER_ORDER.fullmatch(cell):
        first, second, year = cell.split(found[1])
        dmy, mdy = (_valid(year, *pair) for pair in ((second, first), (first, second)))
        return Readings(dmy and start_of(dmy, every), mdy and start_of(mdy, every), found[1] == ".")
    day = _day(cell, every)
    return Readings(start := day and start_of(day, every), start)


def _valid(year: str, month: str, day: str) -> date | None:
    with suppress(ValueError):
        return datetime.strptime(f"{year} {month} {day}", f"%{'yY'[len(year) > 2]} %m %d").date()
    return None


def _day(cell: str, every: Every) -> date | None:
    with suppress(ValueError, OverflowError):
        if found := _NUMBER.fullmatch(cell):  # Excel's days, or Unix time in seconds or less.
            number, digits = int(found[1]), len(found[1])
            if digits == 5:
                return _EXCELS_FIRST_DAY + timedelta(number)
            return _UNIX_FIRST_DAY + timedelta(seconds=number / (1000 if digits > 10 else 1))
        one, other = (parser.parse(cell, default=each, ignoretz=True) for each in _DEFAULTS)
        needed = {"year": 1, "month": 2}.get(every, 3)
        if one.timetuple()[:needed] == other.timetuple()[:needed] and one.year > 1:
            return one.date()
    return None


def start_of(day: date, every: Every) -> date:
    if every == "week":
        return day - timedelta(day.weekday())
    return day if every == "day" else date(day.year, day.month if every == "month" else 1, 1)


def period_name(start: date, every: Every) -> str:
    """Weeks are those of ISO 8601."""
    if every == "week":
        return "{}-W{:02}".format(*start.isocalendar())
    return start.isoformat()[: {"year": 4, "month": 7, "day": 10}[every]]


def periods(first: date, last: date, every: Every) -> Iterator[date]:
    step = timedelta({"day": 1, "week": 7, "month": 31, "year": 366}[every])
    yield first
    while first < last:
        yield (first := start_of(first + step, every))
