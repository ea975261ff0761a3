"""XML or CirrusSearch pages, parsed once into batches for the later steps."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from topicwalk.files.streams import Stream
from topicwalk.sources import cirrus, page_list, wikitext
from topicwalk.sources.cirrus import CirrusPage
from topicwalk.sources.files import TEXT, writing_batches
from topicwalk.sources.mediawiki import Page, XmlDump
from topicwalk.sources.site import ARTICLE, CATEGORY, TEMPLATE, Site, without_prefix
from topicwalk.sources.wikitext.scanning import IN_CATEGORY, LINK, USES_TEMPLATE
from topicwalk.strings import Strings

_PAIR = pa.schema({"source": TEXT, "target": TEXT})
MARKS = pa.schema({"namespace": pa.int16(), "source": TEXT, "kind": pa.int8(), "target": TEXT})
"""What a page says about itself: its categories, templates, switches and English title."""
_SCHEMAS = {
    "pages": page_list.SCHEMA,
    "marks": MARKS,
    "redirects": _PAIR,
    "links": _PAIR,
    "aliases": _PAIR,
    "anchors": pa.schema({"phrase": TEXT, "target": TEXT}),
    "texts": pa.schema({"title": TEXT, "text": TEXT}),
}
LONGEST_ANCHOR = 200
"""In bytes."""

_BATCH_CHARACTERS = 8 << 20
_NOT_INCLUDED = re.compile(
    r"<noinclude\s*>.*?(?:</noinclude\s*>|\Z)|</?includeonly\s*>", re.S | re.I
)
_ONLY_INCLUDED = re.compile(r"<onlyinclude>(.*?)(?:</onlyinclude>|\Z)", re.S)
_QUALIFIER = re.compile(r" \([^()]*\)$")
_SOFT_REDIRECT = re.compile(
    r"\{\{\s*(?:cat(?:egory)?[ _-]?redirect|redirect[ _]category|seecat)\s*\|\s*(?:1\s*=\s*)?"
    r"(?::?category\s*:)?([^|{}=]{1,300})[|}]",
    re.I,
)
_Writers = dict[str, Callable[..., None]]


@dataclass(frozen=True)
class PageFile:
    path: Path
    site: Site
    is_xml: bool


def parts(stores: Iterable[Path], name: str) -> list[Path]:
    return [store / f"{name}.arrow" for store in stores]


def store_pages(
    file: PageFile, stream: Stream, name: str, wanted: Iterable[str], folder: Path
) -> bool:
    """Write the `wanted` kinds of batches, the list of pages and the aliases. False for no page."""
    with ExitStack() as stack:
        writers = {
            kind: stack.enter_context(writing_batches(parts([folder], kind)[0], _SCHEMAS[kind]))
            for kind in ("pages", "aliases", *wanted)
        }
        pages: Iterator[Any]
        pages = iter(XmlDump(stream, name)) if file.is_xml else cirrus.read_pages(stream, name)
        first = list(islice(pages, 1))
        for batch in _batches(chain(first, pages)):
            if file.is_xml:
                _store_xml(batch, file.site, writers)
            else:
                _store_cirrus(batch, writers)
    return bool(first)


def _batches(pages: Iterable[Any]) -> Iterator[list[Any]]:
    batch, size = [], 0
    for page in pages:
        if page.namespace in (ARTICLE, CATEGORY, TEMPLATE):
            batch.append(page)
            size += len(page.text) + 100
        if size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _store_xml(pages: list[Page], site: Site, writers: _Writers) -> None:
    listed = [(p.id, p.namespace, p.title, bool(p.redirect)) for p in pages]
    _write_rows(writers, "pages", (row for row in listed if row[1] != TEMPLATE))
    redirects = [page for page in pages if page.redirect and page.namespace == ARTICLE]
    _write_rows(writers, "redirects", ((p.title, p.redirect.partition("#")[0]) for p in redirects))
    _write_rows(writers, "aliases", _moved_categories(pages, site))

    parsed = wikitext.parse(Strings.from_list(map(_effective_text, pages)), site)
    titles, targets = pa.array([page.title for page in pages], TEXT), parsed.titles.to_arrow()
    namespaces = np.array([page.namespace for page in pages], np.int16)
    is_article = np.array([page.namespace == ARTICLE and not page.redirect for page in pages])
    links = (parsed.kinds == LINK) & is_article[parsed.pages]
    if "links" in writers:
        writers["links"](titles.take(parsed.pages[links]), targets.filter(links))
    if "texts" in writers:
        lengths = parsed.anchors.lengths()
        shown = links & (lengths > 0) & (lengths <= LONGEST_ANCHOR)
        writers["anchors"](parsed.anchors.to_arrow().filter(shown), targets.filter(shown))
        writers["texts"](titles.filter(is_article), parsed.texts.to_arrow().filter(is_article))
    if "marks" in writers:
        # Inside a template's arguments or conditions, nothing is sure to take effect.
        unsure = (parsed.kinds == USES_TEMPLATE) | (
            (parsed.kinds == IN_CATEGORY) & (namespaces[parsed.pages] == TEMPLATE)
        )
        marks = (parsed.kinds != LINK) & ~(parsed.nested & unsure)
        rows, kinds = parsed.pages[marks], parsed.kinds[marks]
        writers["marks"](namespaces[rows], titles.take(rows), kinds, targets.filter(marks))


def _moved_categories(pages: list[Page], site: Site) -> Iterator[tuple[str, str]]:
    for page in pages:
        if page.namespace == CATEGORY and (found := _SOFT_REDIRECT.search(page.text)):
            for target in wikitext.declared_categories(f"[[Category:{found[1]}]]", site):
                yield page.title, target


def _effective_text(page: Page) -> str:
    """For a template, that is what it puts into other pages."""
    if page.namespace != TEMPLATE:
        return "" if page.redirect else page.text
    if page.redirect:
        return f"{{{{{page.redirect}}}}}"
    return _NOT_INCLUDED.sub("", "".join(_ONLY_INCLUDED.findall(page.text)) or page.text)


def _store_cirrus(records: list[CirrusPage], writers: _Writers) -> None:
    pages = [page for page in records if page.namespace != TEMPLATE]
    articles = [page for page in pages if page.namespace == ARTICLE]
    redirects = [(r.title, p.title) for p in articles for r in p.redirect if r.namespace == ARTICLE]
    _write_rows(writers, "pages", ((p.id, p.namespace, p.title, False) for p in pages))
    _write_rows(writers, "pages", ((0, ARTICLE, title, True) for title, _ in redirects))
    _write_rows(writers, "redirects", redirects)
    _write_rows(writers, "marks", (mark for page in pages for mark in _cirrus_marks(page)))
    links = ((p.title, link.replace("_", " ")) for p in articles for link in p.outgoing_link)
    _write_rows(writers, "links", links)
    _write_rows(writers, "texts", ((page.title, page.text) for page in articles))
    _write_rows(writers, "anchors", (pair for page in articles for pair in _likely_anchors(page)))


def _cirrus_marks(page: CirrusPage) -> Iterator[tuple[int, str, int, str]]:
    for category in page.category:
        yield page.namespace, page.title, IN_CATEGORY, category
    for template in page.template:
        yield page.namespace, page.title, USES_TEMPLATE, without_prefix(template)


def _likely_anchors(page: CirrusPage) -> Iterator[tuple[str, str]]:
    """These dumps keep no anchors. A linked title that occurs in the text was probably one."""
    lowered = page.text.replace("İ", "i").lower()  # The one letter that would grow.
    for link in page.outgoing_link:
        title = link.replace("_", " ")
        phrase = _QUALIFIER.sub("", title).lower()
        if phrase and (start := lowered.find(phrase)) >= 0:
            yield page.text[start : start + len(phrase)], title


def _write_rows(writers: _Writers, name: str, rows: Iterable[tuple]) -> None:
    if name in writers and (columns := list(zip(*rows, strict=True))):
        writers[name](*map(list, columns))
