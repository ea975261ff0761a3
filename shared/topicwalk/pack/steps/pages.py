"""Articles and categories: numbering them, and taking out what is neither."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from topicwalk.csr import Csr
from topicwalk.errors import PackError
from topicwalk.pack.maintenance import maintenance_names
from topicwalk.pack.names import Names
from topicwalk.pack.steps.titles import Titles, joined, renumbering
from topicwalk.pack.tables import Tables
from topicwalk.strings import Strings

_REDIRECT_DOUBLINGS = 5  # Follows chains of up to 32 redirects.
_DISAMBIGUATION = "^(All )?(.* )?[Dd]isambiguation pages"
_SOFT_REDIRECTS = "(?i)soft.redirected categories|^(Wikipedia )?category redirects$"


@dataclass
class Catalogue:
    """Every title that the tables name, and the visible category or the article that it means."""

    titles: Titles
    meanings: np.ndarray

    def find(self, titles: Strings) -> np.ndarray:
        return self.meanings[self.titles.find(titles)]


@dataclass
class Categories:
    catalogue: Catalogue
    names: Names
    hidden: Names
    parents: Csr
    maintenance: np.ndarray
    aliases: Strings
    alias_targets: np.ndarray


@dataclass
class Articles:
    catalogue: Catalogue
    names: Strings
    redirects: Strings
    redirect_targets: np.ndarray
    memberships: Csr
    page_ids: np.ndarray


def read_pages(tables: Tables) -> tuple[Categories, Articles]:
    articles, categories = Titles(), Titles()
    edges = read_pairs(tables, "categories", child=categories, parent=categories)
    if not (edges[1] >= 0).any():
        raise PackError("categories.tsv has no rows with both a child and a parent")
    members = read_pairs(tables, "articles", article=articles, category=categories)
    worded = joined(categories.add(batch.strings("category")) for batch in tables.read("words"))
    graph = _categories(tables, categories, edges, (members[1], worded))
    unclear = np.append(categories.strings().matching(_DISAMBIGUATION), False)
    return graph, _articles(tables, articles, members, graph, members[0][unclear[members[1]]])


def read_pairs(tables: Tables, name: str, **columns: Titles) -> tuple[np.ndarray, np.ndarray]:
    parts = [
        [titles.add(batch.strings(column)) for column, titles in columns.items()]
        for batch in tables.read(name)
    ]
    return joined(part[0] for part in parts), joined(part[1] for part in parts)


def known_pairs(sources: np.ndarray, targets: np.ndarray, size: int, loops: bool = True) -> Csr:
    keep = (sources >= 0) & (targets >= 0) & (loops | (sources != targets))
    return Csr.from_pairs(sources[keep], targets[keep], size)


def _categories(
    tables: Tables,
    titles: Titles,
    edges: tuple[np.ndarray, np.ndarray],
    filled: tuple[np.ndarray, ...],
) -> Categories:
    """`filled` lists the categories that hold articles or words."""
    hidden_ids = joined(titles.add(batch.strings("category")) for batch in tables.read("hidden"))
    visible = np.ones(len(titles), bool)
    visible[hidden_ids] = False
    hidden = np.flatnonzero(~visible)
    moved, targets = _soft_redirects(tables, titles, edges, filled)
    visible[moved] = False
    catalogue = Catalogue(titles, renumbering(visible))
    catalogue.meanings[moved] = catalogue.meanings[targets]
    names = Names.of(titles.strings().take(np.flatnonzero(visible)))
    aliases, targets = _aliases(tables, catalogue)
    maintenance = maintenance_names(names)
    maintenance[targets[maintenance_names(aliases)]] = True
    return Categories(
        catalogue,
        names,
        Names.of(titles.strings().take(hidden)),
        splice(known_pairs(*edges, len(titles)), visible),
        maintenance,
        aliases,
        targets,
    )


def _soft_redirects(
    tables: Tables,
    titles: Titles,
    edges: tuple[np.ndarray, np.ndarray],
    filled: tuple[np.ndarray, ...],
) -> tuple[np.ndarray, np.ndarray]:
    """The categories that were renamed and left behind, and the target of each, or -1.

    Left in the graph, such an empty one would be all that a topic of its name stands for.
    """
    children, parents = edges
    trackers = np.append(titles.strings().matching(_SOFT_REDIRECTS), False)
    moved = np.zeros(len(titles) + 1, bool)
    moved[children[trackers[parents]]] = True
    targets = np.full(len(titles) + 1, -1)
    for batch in tables.read("aliases"):
        targets[titles.find(batch.strings("alias"))] = titles.find(batch.strings("category"))
    has_members = np.zeros(len(titles) + 1, bool)
    for ids in filled:
        has_members[ids] = True
    moved &= (targets >= 0) | ~has_members
    moved[parents] = False
    found = np.flatnonzero(moved[:-1])
    return found, targets[found]


def splice(parents: Csr, visible: np.ndarray) -> Csr:
    """The graph of visible categories, in which chains of hidden ones have become edges."""
    graph = parents.to_scipy(parents.size).astype(bool)
    shown, hidden = np.flatnonzero(visible), np.flatnonzero(~visible)
    upward = graph[hidden][:, hidden]
    reached = fresh = graph[hidden][:, shown]
    while fresh.nnz:
        fresh = (upward @ fresh) > reached
        reached = reached + fresh
    lower = graph[shown]
    edges = csr_array(lower[:, shown] + lower[:, hidden] @ reached).tocoo()
    return known_pairs(edges.row, edges.col, len(shown), loops=False)


def _aliases(tables: Tables, catalogue: Catalogue) -> tuple[Strings, np.ndarray]:
    """Other names for categories. English titles are how our topic sets work in any language."""
    names, targets = [], []
    for table, column in (("aliases", "alias"), ("langlinks", "title")):
        for batch in tables.read(table):
            found, titles = catalogue.find(batch.strings("category")), batch.strings(column)
            wanted = (found >= 0) & (titles.lengths() > 0)
            if table == "langlinks":
                wanted &= batch.strings("language").matching("^(?i:en)$")
            kept = titles.take(np.flatnonzero(wanted))
            names.append(Strings.from_list(name.removeprefix("Category:") for name in kept))
            targets.append(found[wanted])
    return Strings.concatenate(names), joined(targets)


def _articles(
    tables: Tables,
    titles: Titles,
    members: tuple[np.ndarray, np.ndarray],
    categories: Categories,
    disambiguations: np.ndarray,
) -> Articles:
    for table, column in (("anchors", "article"), ("links", "source"), ("links", "target")):
        for batch in tables.read(table):
            titles.add(batch.strings(column))
    sources, targets = read_pairs(tables, "redirects", title=titles, article=titles)
    pages = [
        (titles.add(batch.strings("article")), batch.numbers("id"), batch.truths("disambiguation"))
        for batch in tables.read("pages")
    ]
    page_ids = np.zeros(len(titles), np.int64)
    real = np.ones(len(titles), bool)
    for ids, numbers, unclear in pages:
        page_ids[ids] = numbers
        real[ids[unclear]] = False
    real[disambiguations] = False
    real[titles.strings().matching(r" \(disambiguation\)$")] = False
    real[sources[sources != targets]] = False

    destinations = np.arange(len(titles) + 1)
    destinations[sources] = targets
    for _ in range(_REDIRECT_DOUBLINGS):
        destinations = destinations[destinations]
    ids = renumbering(real)
    meanings = ids[destinations]
    redirects = np.flatnonzero((meanings >= 0) & (ids < 0))
    return Articles(
        Catalogue(titles, meanings),
        titles.strings().take(np.flatnonzero(real)),
        titles.strings().take(redirects),
        meanings[redirects],
        known_pairs(ids[members[0]], categories.catalogue.meanings[members[1]], int(real.sum())),
        page_ids[real],
    )
