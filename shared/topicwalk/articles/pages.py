"""An article as users describe it, and how a row of their data becomes one."""

import ast
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any

import msgspec

from topicwalk.errors import InputError, OptionsError
from topicwalk.titles import category_title

MAX_TOP = 1_000
MAX_LISTED = 5_000

# The names of each field, as `_fold` leaves them, the most fitting first.
_FIELDS = {
    "id": ("id", "pageid"),
    "title": ("title", "article", "page", "pagetitle"),
    "wikitext": ("wikitext",),
    "categories": ("categories", "category"),
    "types": ("types", "type", "labels", "label"),
    "enes": ("enes",),
    "text": ("text",),
}
_SEPARATOR = re.compile(r"[|;\r\n]")


class Page(msgspec.Struct, gc=False):
    """What is known of an article. `categories` is None where they have to be looked up.

    With `wikitext` it is a draft. A row that could not be read has only `id` and `error`.
    """

    id: str = ""
    title: str = ""
    categories: list[str] | None = None
    types: list[str] = []
    wikitext: str | None = None
    error: str | None = None


PageLike = Page | Mapping[str, Any] | str | list[str] | tuple[str, ...]


def check_top(top: object) -> None:
    if type(top) is not int or not 0 <= top <= MAX_TOP:
        raise OptionsError(f"top must be a whole number from 0 to {MAX_TOP}, not {top!r}")


def in_batches(items: Iterable[PageLike], size: int) -> Iterator[list[Page]]:
    """Pages from pages, rows, titles or lists of categories. Ids default to the position."""
    if isinstance(items, str | Mapping | Page):
        raise InputError("give a list of articles, even for one")
    if hasattr(items, "columns"):  # Iterating over a table gives its columns, not its rows.
        items = _table_rows(items)
    pages = (_as_page(item, number) for number, item in enumerate(items, 1))
    while batch := list(islice(pages, size)):
        yield batch


def _table_rows(table: object) -> Iterator[PageLike]:
    import pyarrow as pa

    try:
        batches = pa.table(table).to_batches(max_chunksize=10_000)
    except (pa.ArrowException, TypeError, ValueError) as error:
        raise InputError(f"the table cannot be read ({error}): give its rows as dicts") from None
    return (row for batch in batches for row in batch.to_pylist())


def _as_page(item: PageLike, number: int) -> Page:
    if isinstance(item, Page):
        return item if item.id else msgspec.structs.replace(item, id=str(number))
    if not isinstance(item, Mapping):
        item = {"text" if isinstance(item, str) else "categories": item}
    return to_page(item, number)


def to_page(row: Mapping[str, Any], number: int) -> Page:
    """A bad value gives a page with an `error`."""
    page = Page(str(number))
    try:
        for field, column in columns_of(tuple(row)).items():
            if not _is_missing(row[column]):
                _fill(page, field, row[column])
    except InputError as error:
        return Page(page.id, error=str(error))
    return page


def _is_missing(value: Any) -> bool:
    """pandas gives NaN for an empty cell."""
    return value is None or (type(value) is float and math.isnan(value))


@lru_cache(maxsize=64)
def columns_of(names: tuple[str, ...]) -> dict[str, str]:
    """The column that holds each field."""
    folded = {_fold(name): name for name in reversed(names)}
    found = {field: [folded[n] for n in known if n in folded] for field, known in _FIELDS.items()}
    return {field: columns[0] for field, columns in found.items() if columns}


def _fold(name: str) -> str:
    return re.sub(r"[\W_]", "", str(name).lower())


def _fill(page: Page, field: str, value: Any) -> None:
    if field == "categories":
        page.categories = _categories(_listed(value, field))
    elif field == "types":
        page.types = _distinct(_text(item, field) for item in _listed(value, field))
    elif field == "enes":
        page.types = _distinct(_ene_ids(value))
    elif field == "id":
        page.id = _text(value, field) or page.id
    elif field == "title":
        page.title = _text(value, field)
    elif field == "wikitext":
        page.wikitext = _text(value, field) or None
    elif not (page.title or page.wikitext) and isinstance(value, str):
        _fill(page, "wikitext" if "[[" in value else "title", value)  # No title has brackets.


def _text(value: Any, field: str) -> str:
    if isinstance(value, str):
        return value.strip()
    if type(value) is int or (type(value) is float and value.is_integer()):
        return str(int(value))
    # The number 1.10 would be the type "1.1".
    raise InputError(f"the field {field!r} needs text in quotes, not {repr(value)[:60]}")


def _listed(value: Any, field: str) -> list[Any]:
    """A list, or a table's cell: a list as JSON or Python writes it, or names split by | or ;."""
    if isinstance(value, str):
        value = _parsed(value.strip(), field)
    items = value if isinstance(value, list) else [*value] if _is_array(value) else [value]
    if len(items) > MAX_LISTED:
        raise InputError(f"the field {field!r} has {len(items)} items; the limit is {MAX_LISTED}")
    return items


def _is_array(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, Mapping | bytes)


def _parsed(cell: str, field: str) -> list[Any]:
    if not cell.startswith("["):
        return _SEPARATOR.split(cell)
    try:
        return msgspec.json.decode(cell, type=list)
    except (ValueError, RecursionError):
        pass
    try:
        # NumPy writes no commas, which Python would read as one long string.
        return list(ast.literal_eval(re.sub(r"(?<=['\"])\s+(?=['\"])", ",", cell[:1_000_000])))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        raise InputError(f"the field {field!r} starts as a list but is not one") from None


def _distinct(names: Iterable[str]) -> list[str]:
    return list(filter(None, dict.fromkeys(names)))


def _categories(names: list[Any]) -> list[str]:
    """As MediaWiki spells them. Nearly all rows do already, which one look at the whole shows."""
    try:
        whole = "|".join(names)
    except TypeError:
        names = [_text(name, "categories") for name in names if name is not None]
        whole = "_"
    odd = "_" in whole or ":" in whole or "  " in whole or " |" in whole or "| " in whole
    if odd or not whole.isascii() or not whole.isprintable() or whole != whole.strip():
        return _distinct(map(category_title, names))
    return _distinct(names)


def _ene_ids(value: Any) -> Iterator[str]:
    """SHINRA's labels. The 2022 edition calls the id `ENE`, and groups the labels by source."""
    groups = value.values() if isinstance(value, dict) else [value]
    for label in (label for group in groups for label in _listed(group, "ENEs")):
        if not isinstance(label, dict) or not label.keys() & {"ENE_id", "ENE"}:
            raise InputError("each of 'ENEs' needs an 'ENE_id' or an 'ENE'")
        yield _text(label.get("ENE_id") or label.get("ENE") or "", "ENE_id")
