"""Writes the tables, the same bytes for the same rows."""

import gzip
from collections.abc import Iterable, Iterator
from pathlib import Path

from scipy import sparse

from recipe.entries import Entry
from recipe.names.catalogue import rows_of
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


def read_words(folder: Path, categories: list[Category]) -> tuple[dict[str, int], sparse.csr_array]:
    """Each word's number, in lower case, and words by categories."""
    columns, numbers = {category.name: at for at, category in enumerate(categories)}, {}
    cells = [
        (float(weight), numbers.setdefault(word.lower(), len(numbers)), columns[category])
        for word, category, weight in rows_of(folder / "words.tsv.gz")
        if category
    ]
    weights, *places = zip(*cells, strict=True)
    return numbers, sparse.csr_array((weights, places), (len(numbers), len(columns)), "float32")
