"""Wikitext as plain text, links and categories. Templates are not expanded."""

from dataclasses import dataclass

import numpy as np

from topicwalk.jit import kernel
from topicwalk.sources.site import ENGLISH, Site
from topicwalk.sources.wikitext import scanning
from topicwalk.sources.wikitext.characters import lookup_table
from topicwalk.strings import Strings


@dataclass(frozen=True)
class Parsed:
    """The running text of some pages, and one row for each reference that they make."""

    texts: Strings
    """No templates, tables, footnotes or captions."""
    pages: np.ndarray
    kinds: np.ndarray
    """`scanning.LINK` and so on."""
    nested: np.ndarray
    """Whether the reference stands inside a template's arguments."""
    titles: Strings
    anchors: Strings
    """What a link shows in the running text. Empty for all other references."""


def parse(wikitexts: Strings, site: Site = ENGLISH) -> Parsed:
    size = len(wikitexts.data)
    out = scanning.Output(  # The largest possible; memory that stays untouched costs nothing.
        text=np.empty(size + 4, np.uint8),
        text_offsets=np.zeros(len(wikitexts) + 1, np.int64),
        titles=np.empty(2 * size + 4, np.uint8),
        references=np.empty((size // 3 + 1, 6), np.int32),
    )
    prefixes = lookup_table(site.prefixes())
    count = scanning.scan_pages(wikitexts.data, wikitexts.offsets, prefixes, site.capitalizes, out)
    pages, kinds, nested, title_ends, starts, ends = out.references[:count].T.copy()
    title_offsets = np.concatenate([[0], title_ends])
    return Parsed(
        texts=Strings(out.text[: out.text_offsets[-1]], out.text_offsets),
        pages=pages,
        kinds=kinds.astype(np.int8),
        nested=nested.astype(bool),
        titles=Strings(out.titles[: title_offsets[-1]], title_offsets),
        anchors=Strings(*_cut(out.text, starts, ends)),
    )


def plain_texts(wikitexts: Strings, site: Site = ENGLISH) -> Strings:
    return parse(wikitexts, site).texts


def plain_text(wikitext: str, site: Site = ENGLISH) -> str:
    return plain_texts(Strings.from_list([wikitext]), site)[0]


def linked_articles(wikitext: str, site: Site = ENGLISH) -> list[str]:
    """Each title once, in order of appearance."""
    return _titles(wikitext, site, scanning.LINK)


def declared_categories(wikitext: str, site: Site = ENGLISH) -> list[str]:
    return _titles(wikitext, site, scanning.IN_CATEGORY)


def _titles(wikitext: str, site: Site, kind: int) -> list[str]:
    parsed = parse(Strings.from_list([wikitext]), site)
    return list(dict.fromkeys(parsed.titles.take(np.flatnonzero(parsed.kinds == kind))))


@kernel
def _cut(text: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    data, offsets = np.empty(len(text), np.uint8), np.empty(len(starts) + 1, np.int64)
    size = offsets[0] = 0
    for row in range(len(starts)):
        for at in range(starts[row], ends[row]):
            data[size] = text[at]
            size += size > offsets[row] or text[at] > 32
        offsets[row + 1] = size
    return data[:size], offsets
