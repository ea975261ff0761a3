"""Reading the categories of a Neo4j database in bulk, and telling whether they have changed."""

from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from topicwalk.outside.bolt import LOADING
from topicwalk.outside.calls import Fault
from topicwalk.strings import Strings

if TYPE_CHECKING:
    from neo4j import Session

BLOCK = 20_000  # Node ids in one answer. Few records of long lists are read much faster than many.

_VERSION = f"""
CALL db.info() YIELD id
RETURN id, COUNT {{ (:Category) }} AS categories, COUNT {{ ()-[:SUBCATEGORY_OF]->() }} AS edges,
       COUNT {{ (:{LOADING}) }} AS loading
"""
_STARTED = """
CALL dbms.queryJmx('java.lang:type=Runtime') YIELD attributes RETURN attributes.StartTime.value
"""
_BLOCKS = "MATCH (c:Category) RETURN collect(DISTINCT id(c) / $size)"
_NODES = """
UNWIND range($first, $last) AS number MATCH (c:Category) WHERE id(c) = number
WITH number, coalesce(toStringOrNull(c.categoryName), '') AS name,
     [(c)-[:SUBCATEGORY_OF]->(parent:Category) | id(parent)] AS parents
RETURN collect(number), collect(name), collect(parents)
"""
_REMEDY = "load one with 'topicwalk pack export --to neo4j'"


class Snapshot(NamedTuple):
    """`children` and `parents` are the two ends of each edge, as places in `names`."""

    names: Strings
    children: np.ndarray
    parents: np.ndarray


def read_version(session: "Session", timeout: float) -> str:
    """Something that every committed write changes. It costs the same on any size of graph.

    A session's bookmark names the last transaction that the database has committed. A restored
    backup uses such numbers again, so the time of the server's start counts too.
    """
    from neo4j import Query
    from neo4j.exceptions import ClientError

    started = None
    with suppress(ClientError):  # Not every user may ask.
        started = session.run(Query(_STARTED, timeout=timeout)).value()
    store, categories, edges, loading = session.run(Query(_VERSION, timeout=timeout)).values()[0]
    if loading:
        raise Fault(
            "holds a graph that is only partly loaded: wait for 'topicwalk pack export' to end, "
            "or run it again with --replace"
        )
    if not (categories and edges):
        raise Fault(f"has no graph of (:Category)-[:SUBCATEGORY_OF]->(:Category): {_REMEDY}")
    return f"{store} {started} {categories} {edges} {sorted(session.last_bookmarks().raw_values)}"


def read_snapshot(session: "Session", timeout: float) -> Snapshot:
    """Writes that are committed meanwhile may show in part: compare versions around this."""
    numbers, names, degrees, parents = [], [], [], []
    with session.begin_transaction(timeout=timeout) as transaction:
        for block in sorted(transaction.run(_BLOCKS, size=BLOCK).value()[0]):
            bounds = {"first": block * BLOCK, "last": (block + 1) * BLOCK - 1}
            ids, titles, above = transaction.run(_NODES, bounds).values()[0]
            numbers.append(np.array(ids, np.int64))
            names.append(Strings.from_list(titles))
            degrees.append(np.array(list(map(len, above)), np.int64))
            parents.append(np.array([parent for row in above for parent in row], np.int64))
    if not numbers:
        raise Fault(f"has lost its graph: {_REMEDY}")
    return _snapshot(Strings.concatenate(names), *map(np.concatenate, (numbers, degrees, parents)))


def _snapshot(
    names: Strings, numbers: np.ndarray, degrees: np.ndarray, parents: np.ndarray
) -> Snapshot:
    if nameless := np.count_nonzero(names.lengths() == 0):
        message = f"has Category nodes without a categoryName ({nameless:,}): name or delete them"
        raise Fault(message, lasting=True)
    order = np.argsort(numbers)
    places = order[np.searchsorted(numbers[order], parents).clip(max=len(numbers) - 1)]
    known = numbers[places] == parents
    return Snapshot(names, np.repeat(np.arange(len(numbers)), degrees)[known], places[known])
