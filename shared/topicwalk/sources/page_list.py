"""The articles, redirects and categories of a wiki, by id and by title."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa

from topicwalk.errors import InputError
from topicwalk.pack.steps.titles import Titles
from topicwalk.sources.files import ROWS_AT_ONCE, TEXT, Column, read_whole, write_table
from topicwalk.sources.site import ARTICLE, CATEGORY
from topicwalk.strings import Strings
from topicwalk.text.index import Numbering

FILE = "pages.arrow"
SCHEMA = pa.schema(
    {"id": pa.int64(), "namespace": pa.int16(), "title": TEXT, "redirect": pa.bool_()}
)


class ById:
    """Finds rows by ids that may be far apart."""

    def __init__(self, ids: Column) -> None:
        self._numbering = Numbering()
        numbers = self._numbering.add(_spread(ids))
        self._rows = np.full(len(self._numbering) + 1, -1, np.int32)
        self._rows[numbers] = np.arange(len(numbers), dtype=np.int32)

    def find(self, ids: Column) -> np.ndarray:
        """The row of each id, or -1."""
        return self._rows[self._numbering.find(_spread(ids))]


def _spread(ids: Column) -> np.ndarray:
    keys = np.asarray(ids, np.int64).view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return keys ^ keys >> np.uint64(32)


@dataclass
class PageList:
    """Loads on first use, so that a resumed build need not.

    The masks have one more item than there are rows, so that row -1 is none of these.
    """

    folders: list[Path]

    @cached_property
    def is_article(self) -> np.ndarray:
        return self._mask(ARTICLE, redirect=False)

    @cached_property
    def is_redirect(self) -> np.ndarray:
        return self._mask(ARTICLE, redirect=True)

    @cached_property
    def is_category(self) -> np.ndarray:
        return self._mask(CATEGORY, redirect=False)

    def titles(self, rows: np.ndarray) -> pa.ChunkedArray:
        return self._table["title"].take(rows)

    @cached_property
    def by_id(self) -> ById:
        return ById(self._table["id"])

    def find(self, titles: Column) -> np.ndarray:
        """The row of the article or redirect with each title, or -1."""
        index, rows = self._by_title
        return rows[index.find(Strings.from_arrow(titles))]

    def linkable(self) -> Iterator[tuple[np.ndarray, Strings]]:
        """The rows and titles of articles and redirects, in batches."""
        rows = np.flatnonzero(self.is_article | self.is_redirect)
        for part in np.array_split(rows, len(rows) // ROWS_AT_ONCE + 1):
            yield part, Strings.from_arrow(self.titles(part))

    def write_table(self, folder: Path, is_disambiguation: np.ndarray) -> None:
        rows = np.flatnonzero(self.is_article)
        marks = is_disambiguation[rows].astype(np.int8)
        write_table(folder, "pages", self.titles(rows), self._table["id"].take(rows), marks)

    def refuse_repeats(self) -> None:
        rows = np.flatnonzero(self.is_article)
        repeated = rows[self.find(self.titles(rows)) != rows]
        # A page that is moved while a dump is made can appear in two of its parts.
        if len(repeated) > len(rows) // 100:
            raise InputError(
                f"{len(repeated):,} articles, such as '{self.titles(repeated[:1])[0]}', are in the "
                "input twice. Give one dump of the pages: whole or in parts, XML or CirrusSearch."
            )

    @cached_property
    def _by_title(self) -> tuple[Titles, np.ndarray]:
        index, rows = Titles(), np.full_like(self.is_article, -1, np.int32)
        for part, titles in self.linkable():
            rows[index.add(titles)] = part
        rows[-1] = -1
        return index, rows

    @cached_property
    def _table(self) -> pa.Table:
        return read_whole([folder / FILE for folder in self.folders], SCHEMA)

    def _mask(self, namespace: int, redirect: bool) -> np.ndarray:
        inside = self._table["namespace"].to_numpy() == namespace
        return np.append(inside & (self._table["redirect"].to_numpy() == redirect), False)
