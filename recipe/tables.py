"""Writes the tables, the same bytes for the same rows."""

import gzip
from collections.abc import Iterable, Iterator
from pathlib import Path

from scipy import sparse

from recipe.anchors import PAGES, Anchor
from recipe.entries import Entry
from recipe.sources import Article
from recipe.taxonomy import Category
from topicwalk.pack.tables import COLUMNS

Row = tuple[object, ...]


def write_table(folder: Path, name: str, rows: Iterable[Row]) -> None:
    lines = ["\t".join(map(str, row)) + "\n" for row in [COLUMNS[name], *rows]]
    partial = folder / "partial"
    partial.write_bytes(gzip.compress("".join(lines).encode(), mtime=0))
    partial.rename(folder / f"{name}.tsv.gz")


def write_graph(folder: Path, categories: list[Category]) -> None:
    write_table(folder, "categories", [(c.name, p) for c in categories for p in c.parents])
    write_table(folder, "aliases", [(a, c.name) for c in categories for a in c.aliases])


def write_articles(
    folder: Path,
    articles: list[Article],
    memberships: sparse.csr_array,
    anchors: list[Anchor],
    categories: list[Category],
) -> None:
    members = zip(*memberships.nonzero(), strict=True)
    write_table(folder, "articles", [(articles[a].title, categories[c].name) for a, c in members])
    write_table(folder, "anchors", sorted((a.phrase, a.article, a.links) for a in anchors))
    write_table(folder, "phrases", sorted({(a.phrase, PAGES) for a in anchors}))
    aliases = {a.phrase[0].upper() + a.phrase[1:]: a.article for a in anchors if a.is_alias}
    write_table(folder, "redirects", sorted(aliases.items()))


def listed(entries: list[Entry]) -> list[int]:
    """In the order of the alphabet, so that forms of a word stand together and compress well."""
    wanted = [number for number, entry in enumerate(entries) if not entry.is_accidental]
    return sorted(wanted, key=lambda number: entries[number].text)


def word_rows(
    entries: list[Entry], weights: sparse.csr_array, categories: list[Category]
) -> Iterator[Row]:
    for number in listed(entries):
        entry, row = entries[number], slice(*weights.indptr[number : number + 2])
        pairs = sorted(zip(weights.indices[row].tolist(), weights.data[row].tolist(), strict=True))
        for category, weight in pairs:
            yield entry.spelling, categories[category].name, f"{weight:.2g}"
        if not pairs:
            yield entry.spelling, "", 0
