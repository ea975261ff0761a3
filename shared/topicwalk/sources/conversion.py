"""Which steps turn the given dumps into plain tables, and in what order."""

import os
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from topicwalk.errors import InputError
from topicwalk.pack.tables import COLUMNS, Tables
from topicwalk.sources import page_structure, page_text, rdf, roots, sql_tables
from topicwalk.sources.files import table_file
from topicwalk.sources.inputs import Inputs
from topicwalk.sources.page_list import PageList
from topicwalk.sources.page_parts import parts_of
from topicwalk.sources.page_store import parts
from topicwalk.sources.report import in_threads
from topicwalk.sources.workspace import Workspace, filling

_MOST_THREADS = 4  # Part of the work on a page holds Python's lock.


class Conversion:
    """Where sources overlap, the user's tables beat SQL, then RDF, and last the pages' markup."""

    def __init__(self, inputs: Inputs, workspace: Workspace, language: str, text: bool) -> None:
        self._inputs, self._workspace, self._report = inputs, workspace, workspace.report
        self._from_pages = _wanted_from_pages(inputs, text)
        self._results: list[Path] = []
        self._pages = PageList([])
        self.language = language
        self.notes: list[str] = []

    def run(self) -> Path:
        """The folder of tables."""
        if "page" in self._inputs.sql:
            self._pages = PageList([self._read_sql("page", sql_tables.read_page)])
        stores = self._store_pages()
        self._read_markup(stores)
        self._read_triples()
        self._read_tables()
        if "texts" in self._from_pages:
            self._read_text(stores)
        return self._gather()

    def told_roots(self) -> list[str]:
        files = (folder / roots.ROOT_FILE for folder in self._results)
        return [file.read_text(encoding="utf-8") for file in files if file.exists()]

    def _step(
        self, description: str, read: list[Path], make: Callable[..., None], *arguments: object
    ) -> Path:
        """Call `make(*arguments, folder, advance)`, which streams the files `read`."""
        result = self._workspace.step(description, read, partial(make, *arguments), *arguments)
        self._results.append(result)
        return result

    def _read_sql(self, table: str, read: Callable[..., None], *more: object, of: str = "") -> Path:
        file = self._inputs.sql[table]
        return self._step(f"Reading {table} {of}".strip(), [file.path], read, file, *more)

    def _store_pages(self) -> list[Path]:
        """Each part of a file is a step of its own, and several run at once."""
        files, wanted = self._inputs.pages, self._from_pages
        if not files or (self._pages.folders and not wanted):
            return []
        every = [part for file in files for part in parts_of(file, self._workspace, wanted)]
        left = [part for part in every if not part.store.exists()]
        if done := len(every) - len(left):
            self._report.note(f"Reading pages: {done} of {len(every)} parts done earlier")
        if left:
            self._report.step("Reading pages", sum(part.stop - part.start for part in left))
            threads = min(os.cpu_count() or 1, _MOST_THREADS)
            in_threads(
                lambda part, advance: part.read(wanted, advance), left, threads, self._report
            )
        stores = [part.store for part in every if not part.is_void()]
        self._adopt(PageList(stores))
        return stores

    def _adopt(self, stored: PageList) -> None:
        stored.refuse_repeats()
        if not self._pages.folders:
            self._pages = stored
        have, listed = stored.is_article.sum(), self._pages.is_article.sum()
        if have < 0.9 * listed:
            self.notes.append(
                f"Only {have:,} of the {listed:,} articles came with their text: "
                "parts of the dump were missing."
            )

    def _read_markup(self, stores: list[Path]) -> None:
        inputs = self._inputs
        if "marks" in self._from_pages:
            write, marks = page_structure.write_structure, parts(stores, "marks")
            structure = self._step("Collecting categories", marks, write, stores, self._pages)
            if not (
                "categorylinks" in inputs.sql or "categories" in inputs.tables or inputs.triples
            ):
                self._check_graph(structure)
        if stores:
            moves = parts(stores, "aliases")
            self._step("Collecting moved categories", moves, page_structure.write_aliases, stores)
        for name in ("redirects", "links"):
            if name in self._from_pages:
                pairs, arguments = parts(stores, name), (stores, name, self._pages)
                self._step(f"Collecting {name}", pairs, page_structure.write_pairs, *arguments)

    def _check_graph(self, structure: Path) -> None:
        is_xml = any(file.is_xml for file in self._inputs.pages)
        if not any(map(len, Tables(structure).read("categories"))):
            remedy = "all parts of the dump" if is_xml else "the wiki's `general` CirrusSearch dump"
            raise InputError(
                "There is no category graph: none of the pages is a category with a parent. "
                f"Add {remedy}, or the SQL tables `page`, `categorylinks` and `linktarget`."
            )
        if is_xml:
            self.notes.append(
                "Categories were read from wikitext, so those that templates compute are missing. "
                "The SQL tables have them all."
            )

    def _read_triples(self) -> None:
        if files := self._inputs.triples:
            paths = [file.path for file in files]
            result = self._step("Reading triples", paths, rdf.read_rdf, files, self.language)
            found = (result / rdf.LANGUAGE_FILE).read_text(encoding="utf-8")
            self.language = self.language or found

    def _read_tables(self) -> None:
        sql, pages = self._inputs.sql, self._pages
        if "categorylinks" in sql:
            targets = self._read_targets("categorylinks", None)
            self._read_sql("categorylinks", sql_tables.read_categorylinks, pages, targets)
            if "page_props" not in sql and not self._inputs.pages:
                self._step("Listing articles", [], sql_tables.write_plain_pages, pages)
            if "page_props" not in sql:
                self.notes.append(
                    "Without the table `page_props`, some hidden categories and disambiguation "
                    "pages may have been kept."
                )
            if "redirect" not in sql and not self._inputs.pages:
                self.notes.append("Without the table `redirect`, redirects are unknown.")
        if "pagelinks" in sql and "links" not in self._inputs.tables:
            targets = self._read_targets("pagelinks", pages)
            self._read_sql("pagelinks", sql_tables.read_pagelinks, pages, targets)
        for table, read in (
            ("page_props", sql_tables.read_page_props),
            ("redirect", sql_tables.read_redirect),
            ("langlinks", sql_tables.read_langlinks),
        ):
            if table in sql:
                self._read_sql(table, read, pages)

    def _read_targets(self, table: str, pages: PageList | None) -> Path | None:
        sql = self._inputs.sql
        if "linktarget" in sql and sql[table].has(sql_tables.TARGET_COLUMNS[table][1]):
            return self._read_sql(
                "linktarget", sql_tables.read_linktarget, pages, of=f"for {table}"
            )
        return None

    def _read_text(self, stores: list[Path]) -> None:
        links, texts, pages = parts(stores, "anchors"), parts(stores, "texts"), self._pages
        anchors = self._step("Counting anchors", links, page_text.write_anchors, stores, pages)
        self._step("Counting phrases", texts, page_text.write_phrases, stores, pages, anchors)

    def _gather(self) -> Path:
        made = ((name, table_file(result, name)) for result in self._results for name in COLUMNS)
        chosen = {name: path for name, path in made if path.exists()} | self._inputs.tables
        result = self._workspace.result("tables", chosen.values(), list(chosen))
        if not result.exists():
            with filling(result) as folder:
                for name, path in chosen.items():
                    ending = ".tsv.gz" if path.suffix.lower() == ".gz" else ".tsv"
                    _link_or_copy(path.resolve(), folder / f"{name}{ending}")
        return result


def _link_or_copy(path: Path, target: Path) -> None:
    """Not a symbolic link, which Windows allows only to administrators."""
    try:
        os.link(path, target)
    except OSError:
        shutil.copyfile(path, target)


def _wanted_from_pages(inputs: Inputs, text: bool) -> list[str]:
    """What no better source than the XML or CirrusSearch pages tells."""
    sql, tables = inputs.sql, inputs.tables
    wanted = {
        "marks": not ("categorylinks" in sql and "page_props" in sql),
        "redirects": not ("redirect" in sql or "redirects" in tables),
        "links": text and not ("pagelinks" in sql or "links" in tables),
        "anchors": text,
        "texts": text,
    }
    return [name for name in wanted if wanted[name] and inputs.pages]
