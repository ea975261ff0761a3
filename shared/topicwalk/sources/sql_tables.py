"""MediaWiki's SQL tables as plain tables. Each function is one step, and fills a folder."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topicwalk.errors import InputError
from topicwalk.pack.tables import ITEM
from topicwalk.sources import page_list, sql
from topicwalk.sources.files import (
    TEXT,
    Advance,
    open_input,
    read_whole,
    write_english,
    write_table,
    writing_batches,
    writing_table,
)
from topicwalk.sources.page_list import ById, PageList
from topicwalk.sources.roots import ROOT_FILE, ROOT_ITEM, writing_graph
from topicwalk.sources.site import ARTICLE, CATEGORY
from topicwalk.sources.sql_tuples import NUMBER, TITLE

TABLES = ("page", "categorylinks", "linktarget", "page_props", "redirect", "pagelinks", "langlinks")
TARGET_COLUMNS = {
    "categorylinks": ("cl_to", "cl_target_id"),
    "pagelinks": ("pl_title", "pl_target_id"),
}
"""Links used to hold their target's title, and now hold an id in `linktarget`. For a time, both."""

_NEVER_EMPTY = ("page", "categorylinks", "linktarget", "pagelinks")
_TARGETS_FILE = "targets.arrow"
_TARGETS = pa.schema({"id": pa.int64(), "title": TEXT})
# Tables are dumped hours apart, so a few rows always point to nothing.
_MOST_DANGLING = 0.2


@dataclass(frozen=True)
class SqlFile:
    path: Path
    header: sql.Header

    def read(self, advance: Advance, **wanted: int) -> Iterator[pa.Table]:
        rows = 0
        with open_input(self.path, advance) as stream:
            for batch in sql.read_batches(stream, str(self.path), self.header, wanted):
                rows += batch.num_rows
                yield batch
        if rows == 0 and self.header.table in _NEVER_EMPTY:
            raise InputError(
                f"{self.path} has zero rows: its table `{self.header.table}` is empty."
            )

    def has(self, column: str) -> bool:
        return column in self.header.columns


def missing_linktarget(file: SqlFile) -> str:
    return (
        f"{file.path.name} names its targets only by id ({TARGET_COLUMNS[file.header.table][1]}), "
        "so it needs the `linktarget` table of the same dump."
    )


def read_page(file: SqlFile, folder: Path, advance: Advance) -> None:
    columns = {"page_id": NUMBER, "page_namespace": NUMBER, "page_is_redirect": NUMBER}
    with writing_batches(folder / page_list.FILE, page_list.SCHEMA) as write:
        for batch in file.read(advance, page_title=TITLE, **columns):
            kept = batch.filter(pc.is_in(batch["page_namespace"], pa.array([ARTICLE, CATEGORY])))
            redirect = pc.not_equal(kept["page_is_redirect"], 0)
            write(kept["page_id"], kept["page_namespace"], kept["page_title"], redirect)


def read_linktarget(file: SqlFile, pages: PageList | None, folder: Path, advance: Advance) -> None:
    """Keep the targets that are categories or, given `pages`, the articles among those."""
    with writing_batches(folder / _TARGETS_FILE, _TARGETS) as write:
        for batch in file.read(advance, lt_id=NUMBER, lt_namespace=NUMBER, lt_title=TITLE):
            kept = batch.filter(pc.equal(batch["lt_namespace"], ARTICLE if pages else CATEGORY))
            if pages:
                kept = kept.filter(pages.find(kept["lt_title"]) >= 0)
            write(kept["lt_id"], kept["lt_title"])


class _Targets:
    """The titles that the rows of a table of links point to, in any of its layouts."""

    def __init__(self, file: SqlFile, folder: Path | None) -> None:
        self._file, self._found = file, folder is not None
        self._title, self._id = TARGET_COLUMNS[file.header.table]
        kinds = {self._title: TITLE, self._id: NUMBER}
        self.columns = {name: kind for name, kind in kinds.items() if file.has(name)} or kinds
        table = read_whole([folder / _TARGETS_FILE] if folder else [], _TARGETS)
        self._by_id = ById(table["id"])
        self._titles = pa.concat_arrays([*table["title"].chunks, pa.array([""], TEXT)])

    def titles(self, batch: pa.Table) -> pa.Array:
        """Empty where there is no such target."""
        if self._id not in self.columns:
            return batch[self._title].combine_chunks()
        ids = batch[self._id].to_numpy()
        titles = self._titles.take(self._by_id.find(ids) % len(self._titles))
        if self._title in self.columns:
            own = batch[self._title].combine_chunks()
            titles = pc.if_else(pc.equal(own, ""), titles, own)
        if not self._found and (~_filled(titles) & (ids > 0)).any():
            raise InputError(missing_linktarget(self._file))
        return titles


def _filled(titles: pa.Array) -> np.ndarray:
    return pc.binary_length(titles).to_numpy() > 0


def read_categorylinks(
    file: SqlFile, pages: PageList, linktarget: Path | None, folder: Path, advance: Advance
) -> None:
    targets, seen, named, edges = _Targets(file, linktarget), 0, 0, 0
    with writing_graph(folder, []) as edge, writing_table(folder, "articles") as member:
        for batch in file.read(advance, cl_from=NUMBER, **targets.columns):
            rows = pages.by_id.find(batch["cl_from"])
            rows, parents = rows[rows >= 0], targets.titles(batch.filter(rows >= 0))
            filled = _filled(parents)
            for write, mask in ((edge, pages.is_category), (member, pages.is_article)):
                write(pages.titles(rows[mask[rows] & filled]), parents.filter(mask[rows] & filled))
            seen, named = seen + len(rows), named + int(filled.sum())
            edges += int(pages.is_category[rows].sum())
    if named < (1 - _MOST_DANGLING) * seen:
        raise InputError(
            f"Only {named:,} of {seen:,} rows in {file.path.name} point to a category in "
            "`linktarget`. Take both tables from the same dump."
        )
    if not edges:
        raise InputError(
            f"No row in {file.path.name} puts one of the given pages' categories into another. "
            "Take `page` and `categorylinks` whole, and from the same dump."
        )


def read_pagelinks(
    file: SqlFile, pages: PageList, linktarget: Path | None, folder: Path, advance: Advance
) -> None:
    targets = _Targets(file, linktarget)
    namespace = {"pl_namespace": NUMBER} if file.has("pl_namespace") else {}
    with writing_table(folder, "links") as write:
        for batch in file.read(advance, pl_from=NUMBER, **namespace, **targets.columns):
            rows = pages.by_id.find(batch["pl_from"])
            wanted = pages.is_article[rows]
            if namespace:
                wanted &= batch["pl_namespace"].to_numpy() == ARTICLE
            titles = targets.titles(batch.filter(wanted))
            exists = pages.find(titles) >= 0 if namespace else _filled(titles)
            write(pages.titles(rows[wanted][exists]), titles.filter(exists))


def read_redirect(file: SqlFile, pages: PageList, folder: Path, advance: Advance) -> None:
    interwiki = {"rd_interwiki": TITLE} if file.has("rd_interwiki") else {}
    columns = {"rd_from": NUMBER, "rd_namespace": NUMBER, "rd_title": TITLE, **interwiki}
    with writing_table(folder, "redirects") as write:
        for batch in file.read(advance, **columns):
            rows = pages.by_id.find(batch["rd_from"])
            wanted = pages.is_redirect[rows] & (batch["rd_namespace"].to_numpy() == ARTICLE)
            wanted &= pages.find(batch["rd_title"]) >= 0
            if interwiki:
                wanted &= ~_filled(batch["rd_interwiki"])
            write(pages.titles(rows[wanted]), batch["rd_title"].filter(wanted))


def read_page_props(file: SqlFile, pages: PageList, folder: Path, advance: Advance) -> None:
    """A mark counts by being there: its value is empty."""
    marked = {name: np.zeros_like(pages.is_article) for name in ("hiddencat", "disambiguation")}
    with writing_table(folder, "wikidata") as write:
        for batch in file.read(advance, pp_page=NUMBER, pp_propname=TITLE, pp_value=TITLE):
            names = batch["pp_propname"]
            for name, mask in marked.items():
                mask[pages.by_id.find(batch["pp_page"].filter(pc.equal(names, name)))] = True
            is_item = pc.match_substring_regex(batch["pp_value"], ITEM)
            items = batch.filter(pc.and_(pc.equal(names, "wikibase item"), is_item))
            rows = pages.by_id.find(items["pp_page"])
            wanted = pages.is_article[rows]
            write(pages.titles(rows[wanted]), items["pp_value"].filter(wanted))
            roots = rows[pc.equal(items["pp_value"], ROOT_ITEM).to_numpy()]
            for title in pages.titles(roots[pages.is_category[roots]]).to_pylist():
                (folder / ROOT_FILE).write_text(title, encoding="utf-8")
    hidden = np.flatnonzero(marked["hiddencat"] & pages.is_category)
    write_table(folder, "hidden", pages.titles(hidden))
    pages.write_table(folder, marked["disambiguation"])


def write_plain_pages(pages: PageList, folder: Path, _: Advance) -> None:
    """For when nothing tells which are disambiguation pages."""
    pages.write_table(folder, np.zeros_like(pages.is_article))


def read_langlinks(file: SqlFile, pages: PageList, folder: Path, advance: Advance) -> None:
    """Only the English titles of categories are of use."""
    with writing_table(folder, "langlinks") as write:
        for batch in file.read(advance, ll_from=NUMBER, ll_lang=TITLE, ll_title=TITLE):
            english = batch.filter(pc.equal(batch["ll_lang"], "en"))
            rows = pages.by_id.find(english["ll_from"])
            wanted = pages.is_category[rows]
            write_english(write, pages.titles(rows[wanted]), english["ll_title"].filter(wanted))
