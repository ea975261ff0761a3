"""What is known about the large Wikipedias: their languages, roots and tracking categories."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from topicwalk.pack.tables import Tables
from topicwalk.sources.files import TEXT, Column, write_table, writing_table

ROOT_ITEM = "Q4587687"
"""Wikidata's item for the category of main topics."""
ROOT_FILE = "root.txt"
"""Where a step leaves the name of the root, if its source tells."""

_ENGLISH_ROOT = "Main topic classifications"
# The topical root comes before the one that also holds project pages.
_ROOTS = {
    "de": ("Sachsystematik", "!Hauptkategorie"),
    "en": (_ENGLISH_ROOT, "Articles"),
    "es": ("Artículos", "Índice de categorías"),
    "fr": ("Article", "Espace encyclopédique"),
    "it": ("Enciclopedia", "Categorie"),
    "ja": ("主要カテゴリ",),
    "ltg": ("Pamatkategorejis",),
    "nl": ("Alles",),
    "pl": ("Kategorie",),
    "ru": ("Статьи", "Всё"),
    "simple": ("Articles",),
    "sv": ("Topp",),
    "uk": ("Статті", "Всі категорії"),
    "zh": ("頁面分類", "页面分类"),
}
# MediaWiki puts each hidden category into one of these.
_HOLDS_HIDDEN = (
    "Hidden categories",
    "Wikipedia:Versteckte Kategorie",
    "Wikipedia:Categorías ocultas",
    "Catégorie cachée",
    "Categorie nascoste",
    "隠しカテゴリ",
    "Wikipedia:Verborgen categorie",
    "Ukryte kategorie",
    "!Categorias ocultas",
    "Википедия:Скрытые категории",
    "隐藏分类",
)
_DBNAME = re.compile(r"(simple|[a-z]{2,3}(?:_[a-z]+)*)wik(?:i|tionary|i(?!data|media)[a-z]+)")


def language_of(dbname: str) -> str:
    """`de` for dewiki, and nothing for a name that Wikimedia would not give."""
    match = _DBNAME.fullmatch(dbname)
    return "" if match is None else match[1].replace("_", "-").replace("simple", "en")


def find_root(folder: Path, edition: str, told: list[str]) -> str | None:
    """The first likely root that has subcategories. `told` is what the sources said.

    `edition` is the Wikipedia's language, or `simple`, or nothing for what is no Wikipedia.
    Given no root, the builder tries the English one, and then the only top category.
    """
    tables, candidates = Tables(folder), [*_ROOTS.get(edition, ()), *told]
    for batch in tables.read("langlinks") if edition != "en" else ():
        twins = batch.table.filter(pc.equal(batch.table["title"], _ENGLISH_ROOT))
        candidates += twins["category"].to_pylist()
    if not candidates:
        return None
    parents = set()
    for batch in tables.read("categories"):
        column = batch.table["parent"]
        parents.update(column.filter(pc.is_in(column, pa.array(candidates, TEXT))).to_pylist())
    return next((name for name in candidates if name in parents), None)


@contextmanager
def writing_graph(folder: Path, hidden: list[str]) -> Iterator[Callable[[Column, Column], None]]:
    """Gives a function that appends children and parents. The caller may add to `hidden` too.

    Being in the category that tracks hidden ones is a mark, and no edge: left in the graph, it
    would become a parent of everything that is spliced.
    """

    def write(children: Column, parents: Column) -> None:
        edges = pa.table([children, parents], schema=pa.schema({"child": TEXT, "parent": TEXT}))
        tracked = pc.is_in(edges["parent"], pa.array(_HOLDS_HIDDEN, TEXT))
        hidden.extend(edges["child"].filter(tracked).to_pylist())
        write_edges(*edges.filter(pc.invert(tracked)).columns)

    with writing_table(folder, "categories") as write_edges:
        yield write
    if hidden:
        write_table(folder, "hidden", sorted(set(hidden)))
