"""Loading a pack's category graph into a running Neo4j."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from topicwalk.errors import OptionsError
from topicwalk.export.progress import Progress, unwatched
from topicwalk.outside import bolt
from topicwalk.outside.bolt import LOADING
from topicwalk.outside.calls import retrying
from topicwalk.outside.settings import Neo4jSettings
from topicwalk.pack import Pack

if TYPE_CHECKING:
    from neo4j import Session

BATCH = 20_000

_CLEAR = "MATCH (c:Category) WITH c LIMIT $size DETACH DELETE c RETURN count(*)"
_INDEXES = (
    "CREATE INDEX IF NOT EXISTS FOR (c:Category) ON (c.categoryID)",
    "CREATE INDEX IF NOT EXISTS FOR (c:Category) ON (c.categoryName)",
)
_NODES = """
UNWIND range(0, size($names) - 1) AS at
CREATE (:Category {categoryID: $first + at, categoryName: $names[at]})
"""
# Without the hints, a plan that was made while the graph was empty could scan it for every edge.
_EDGES = """
UNWIND range(0, size($children) - 1) AS at
MATCH (child:Category {categoryID: $children[at]}) USING INDEX child:Category(categoryID)
MATCH (parent:Category {categoryID: $parents[at]}) USING INDEX parent:Category(categoryID)
CREATE (child)-[:SUBCATEGORY_OF]->(parent)
"""


def load_into_neo4j(
    pack: Pack, *, replace: bool = False, progress: Progress = unwatched
) -> dict[str, int]:
    """Into the database of TOPICWALK_NEO4J_URL. `replace` first deletes its Category nodes."""
    settings = Neo4jSettings.from_environment()
    found = retrying(settings, lambda: _count(settings))
    if found and not replace:
        raise OptionsError(
            f"Neo4j already has {found:,} Category nodes: add --replace to delete them and their "
            "relationships"
        )
    counts = {"categories": len(pack.categories), "edges": len(pack.parents.targets)}

    def load() -> None:
        """It starts by clearing, so a second try doubles nothing."""
        with bolt.session(settings, write=True) as session:
            _run(session, settings, f"MERGE (:{LOADING})")
            while _run(session, settings, _CLEAR, size=BATCH // 4) != [0]:
                progress(0, sum(counts.values()))
            for statement in _INDEXES:
                _run(session, settings, statement)
            _run(session, settings, "CALL db.awaitIndexes($wait)", wait=int(settings.timeout) + 1)
            for done, statement, values in _batches(pack):
                progress(done, sum(counts.values()))
                _run(session, settings, statement, **values)
            _run(session, settings, f"MATCH (mark:{LOADING}) DELETE mark")

    retrying(settings, load)
    return counts


def _count(settings: Neo4jSettings) -> int:
    with bolt.session(settings) as session:
        return _run(session, settings, "MATCH (c:Category) RETURN count(c)")[0]


def _run(session: "Session", settings: Neo4jSettings, statement: str, **values: Any) -> list[Any]:
    from neo4j import Query

    result = session.run(Query(statement, timeout=settings.timeout), values)
    return [record[0] for record in result]


def _batches(pack: Pack) -> Iterator[tuple[int, str, dict[str, Any]]]:
    names, children, parents = pack.categories, pack.parents.sources(), pack.parents.targets
    for at in range(0, len(names), BATCH):
        yield at, _NODES, {"first": at, "names": names.slice(at, at + BATCH).to_list()}
    for at in range(0, len(parents), BATCH):
        ends = {"children": children[at : at + BATCH], "parents": parents[at : at + BATCH]}
        yield len(names) + at, _EDGES, {name: ids.tolist() for name, ids in ends.items()}
