"""The categories that Neo4j holds, renumbered to fit a pack."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from topicwalk.outside.names import numbered
from topicwalk.pack import Pack
from topicwalk.pack.arrays import Arrays, ArrayWriter
from topicwalk.pack.graph import Graph
from topicwalk.pack.maintenance import maintenance_names
from topicwalk.strings import Strings
from topicwalk.titles import category_title
from topicwalk.vectorize.neo4j_reader import Snapshot


@dataclass(frozen=True, eq=False, kw_only=True)
class OutsideGraph(Graph):
    """Every category of the pack keeps its id, but those marked `absent` are not in this graph."""

    absent: np.ndarray

    def find(self, name: str) -> list[int]:
        return [category for category in super().find(name) if not self.absent[category]]

    def find_all(self, names: list[str]) -> np.ndarray:
        ids = super().find_all(names)
        ids[self.absent[ids]] = -1
        return ids

    def lacking(self, categories: np.ndarray) -> np.ndarray:
        known = categories[categories >= 0]
        return np.unique(known[self.absent[known]])


def aligned(snapshot: Snapshot, pack: Pack) -> OutsideGraph:
    """The result depends on the names and edges alone, and not on their order."""
    from topicwalk.pack.steps.pages import known_pairs, splice

    ids, outside = _number(snapshot.names, pack)
    size = pack.graph.size + len(outside)
    visible = np.arange(size + len(pack.hidden)) < size
    inherited = pack.graph.parents.where(pack.graph.parents.targets >= len(pack.categories))
    children = np.concatenate([ids[snapshot.children], inherited.sources()])
    targets = np.concatenate([ids[snapshot.parents], inherited.targets])
    parents = splice(known_pairs(children, targets, len(visible)), visible)
    absent = np.arange(len(visible)) < len(pack.categories)
    absent[ids] = False
    digest = hashlib.sha256(pack.manifest.content_id.encode())
    for array in (*parents, absent[:size], outside.offsets, outside.data):
        digest.update(array.data)
    return OutsideGraph(
        pack.categories,
        pack.graph.inherited,
        parents,
        parents.transposed(size),
        np.concatenate([pack.graph.maintenance, maintenance_names(outside)]),
        digest.hexdigest(),
        outside.to_list(),
        absent=absent[:size],
    )


def _number(names: Strings, pack: Pack) -> tuple[np.ndarray, Strings]:
    """The pack's ids, then ids for the names that it lacks, and last its hidden categories.

    A name that is not found as it stands may be written as in a dump or in DBpedia.
    """
    ids = pack.categories.find_all(names)
    rest = np.flatnonzero(ids < 0)
    plain = [category_title(name) for name in names.take(rest)]
    hidden = pack.hidden.find_all(Strings.from_list(plain))
    shown = np.flatnonzero(hidden < 0)
    found, unknown = numbered([plain[at] for at in shown.tolist()], pack.categories.find_all)
    ranks = np.argsort(np.argsort(np.array(unknown, object)))
    found[found < 0] = pack.graph.size + ranks[~found[found < 0]]
    ids[rest] = pack.graph.size + len(unknown) + hidden
    ids[rest[shown]] = found
    return ids, Strings.from_list(sorted(unknown))


def save(graph: OutsideGraph, path: Path) -> None:
    with path.open("wb") as file:
        writer = ArrayWriter(file)
        for field in ("parents", "children", "maintenance", "absent"):
            writer.add(field, getattr(graph, field))
        writer.add("identity", Strings.from_list([graph.identity]))
        writer.add("outside", Strings.from_list(graph.outside))
        writer.finish()


def load(path: Path, pack: Pack) -> OutsideGraph:
    arrays = Arrays(path)
    return OutsideGraph(
        pack.categories,
        pack.graph.inherited,
        arrays.csr("parents"),
        arrays.csr("children"),
        arrays["maintenance"],
        arrays.strings("identity")[0],
        arrays.strings("outside").to_list(),
        absent=arrays["absent"],
    )
