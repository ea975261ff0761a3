import signal
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from benchmarks.cluster import free_port
from support import awkward_wiki as wiki
from topicwalk import Classifier
from topicwalk.errors import ServiceError, TopicError
from topicwalk.export import load_into_neo4j
from topicwalk.vectorize import neo4j as module
from topicwalk.vectorize import neo4j_reader
from topicwalk.vectorize.neo4j import Neo4jGraph

CASTAWAY = wiki.PHRASE_OF["Castaway"]
LINK = """
MERGE (child:Category {categoryName: $child}) MERGE (parent:Category {categoryName: $parent})
CREATE (child)-[:SUBCATEGORY_OF]->(parent)
"""
RENAME = "MATCH (c:Category {categoryName: $old}) SET c.categoryName = $new"


@pytest.fixture
def readings(monkeypatch):
    """One item for each time the graph is read. A statement in `writes` follows each reading."""
    seen = type("Readings", (list,), {"writes": iter(())})()

    def read(*arguments):
        seen.append(neo4j_reader.read_snapshot(*arguments))
        next(seen.writes, None)
        return seen[-1]

    monkeypatch.setattr(module, "read_snapshot", read)
    return seen


def found(classifier):
    return list(map(wiki.counts, classifier.pipe(wiki.TEXTS)))


def test_a_graph_that_the_user_loaded(pack, neo4j, monkeypatch):
    """It is as in a dump: underscores, hidden categories, repeats, loops, and no categoryID."""
    monkeypatch.setattr(neo4j_reader, "BLOCK", 7)
    edges = [*wiki.EDGES[::-1], wiki.EDGES[9], ("Adrift", "Adrift"), ("Adrift", "Own one")]
    edges += [("Own one", "Category 3"), ("Own one", "Own two"), ("Own two", wiki.TOPICS[0])]
    spelled = [[name if "_" in name else name.replace(" ", "_") for name in e] for e in edges]
    neo4j.execute_query("MATCH (c:Category) DETACH DELETE c")
    statement = LINK.replace("$child", "edge[0]").replace("$parent", "edge[1]")
    neo4j.execute_query(f"UNWIND $edges AS edge {statement}", edges=spelled)
    neo4j.execute_query(RENAME, old="1990", new=1990)
    neo4j.execute_query(RENAME, old="Category_5", new="Category:Category_5")

    assert found(wiki.classifier(pack, vectorizer="neo4j")) == wiki.expected_counts(edges)
    own = Classifier(["Own two"], pack=pack.name, vectorizer="neo4j", explain=True)
    assert own.classify(CASTAWAY).topics[0].evidence[0].path == ("Adrift", "Own one", "Own two")


def test_an_edit_that_changes_no_count_is_noticed(pack, neo4j):
    classifier = wiki.classifier(pack, vectorizer="neo4j")
    assert classifier.classify(CASTAWAY).status == "no_evidence"
    neo4j.execute_query(RENAME, old="Nowhere", new=wiki.TOPICS[2])
    assert wiki.counts(classifier.classify(CASTAWAY)) == {wiki.TOPICS[2]: 1}


def test_a_deleted_category_is_unknown_and_no_topic(pack, neo4j):
    neo4j.execute_query("MATCH (c:Category {categoryName: 'Adrift'}) DETACH DELETE c")
    assert wiki.run_with_unknown(pack, [CASTAWAY], vectorizer="neo4j") == ([{}], {"categories": 1})
    with pytest.raises(TopicError, match="Adrift"):
        Classifier(["Adrift"], pack=pack.name, method="paths", vectorizer="neo4j")


def test_categories_pass_from_sparql_to_neo4j_by_name(pack, spotlight, oxigraph, proxied, neo4j):
    proxied(oxigraph)
    neo4j.execute_query(LINK, child="New category", parent=wiki.TOPICS[2])
    mix = {"annotator": "spotlight", "extractor": "sparql", "vectorizer": "neo4j"}
    counts = {wiki.TOPICS[0]: 1, wiki.TOPICS[2]: 1}
    assert wiki.run_with_unknown(pack, ["Newcomer"], **mix) == ([counts], {})


def test_the_graph_is_read_once_for_all_threads_and_pipelines(pack, neo4j, readings):
    neo4j.execute_query("CREATE (:Unrelated)")
    source = Neo4jGraph(pack)
    with ThreadPoolExecutor(4) as pool:
        graphs = set(pool.map(lambda _: source.graph(), range(8)))
    Neo4jGraph(pack).graph()
    assert (len(graphs), len(readings)) == (1, 1)
    neo4j.execute_query("CREATE (:Unrelated)")
    assert source.graph() in graphs


def test_documents_cost_no_query_between_refreshes(pack, neo4j, monkeypatch):
    monkeypatch.setenv("TOPICWALK_NEO4J_REFRESH_SECONDS", "3600")
    classifier = wiki.classifier(pack, vectorizer="neo4j")
    monkeypatch.delattr(module.bolt, "session")
    assert found(classifier) == wiki.expected_counts()


def test_a_reading_that_a_write_met_is_not_trusted(pack, neo4j, readings):
    neo4j.execute_query("CREATE (:Unrelated)")
    readings.writes = (neo4j.execute_query(LINK, child="Late", parent="Root") for _ in range(1))
    assert Neo4jGraph(pack).graph().outside == ["Late"]

    readings.writes = (neo4j.execute_query("CREATE (:Unrelated)") for _ in range(99))
    next(readings.writes)
    assert Neo4jGraph(pack).graph().outside == ["Late"]

    readings.writes = (neo4j.execute_query(LINK, child=f"N{n}", parent="Root") for n in range(99))
    next(readings.writes)
    with pytest.raises(ServiceError, match="changes too often"):
        Neo4jGraph(pack).graph()


def test_a_server_that_hangs_is_an_outage_and_then_serves_again(
    pack, neo4j, neo4j_server, monkeypatch
):
    classifier = wiki.classifier(pack, vectorizer="neo4j")
    monkeypatch.setattr(module.bolt, "_CONNECT_SECONDS", 0.2)
    neo4j_server.process.send_signal(signal.SIGSTOP)
    try:
        with pytest.raises(ServiceError, match=r"^Neo4j "):
            found(classifier)
    finally:
        neo4j_server.process.send_signal(signal.SIGCONT)
    monkeypatch.undo()
    assert found(classifier) == wiki.expected_counts()


def test_the_version_holds_the_time_of_the_servers_start(neo4j, neo4j_server):
    with neo4j.session() as session:
        started = neo4j_reader.read_version(session, 60).split()[1].strip("[]")
    assert int(started) / 1000 == pytest.approx(
        psutil.Process(neo4j_server.process.pid).create_time(), abs=60
    )


def test_a_web_server_in_its_place_is_an_error(pack, spotlight, monkeypatch):
    monkeypatch.setattr(module.bolt, "_CONNECT_SECONDS", 0.2)
    monkeypatch.setenv(
        "TOPICWALK_NEO4J_URL", spotlight.url.replace("http", "bolt").removesuffix("/rest")
    )
    with pytest.raises(ServiceError, match=r"^Neo4j "):
        wiki.classifier(pack, vectorizer="neo4j")


def test_half_a_graph_is_never_used(pack, neo4j):
    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    classifier = wiki.classifier(pack, vectorizer="neo4j")
    with pytest.raises(KeyboardInterrupt):
        load_into_neo4j(pack, replace=True, progress=interrupt)
    with pytest.raises(ServiceError, match="partly loaded"):
        found(classifier)
    load_into_neo4j(pack, replace=True)
    assert found(classifier) == wiki.expected_counts()


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ("MATCH (c:Category) DETACH DELETE c", "pack export"),
        ("MATCH ()-[edge:SUBCATEGORY_OF]->() DELETE edge", "pack export"),
        ("CREATE (:Category {name: 'Misnamed'})", "without a categoryName"),
    ],
)
def test_an_unusable_graph_is_an_error_even_with_an_older_one_at_hand(pack, neo4j, edit, message):
    classifier = wiki.classifier(pack, vectorizer="neo4j")
    neo4j.execute_query(edit)
    with pytest.raises(ServiceError, match=message):
        found(classifier)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("PASSWORD", "mistyped", "refuses the login: check TOPICWALK_NEO4J_USER"),
        ("DATABASE", "elsewhere", "elsewhere"),
        ("URL", "bolt://127.0.0.1:{port}", "cannot be reached.*TOPICWALK_NEO4J_URL"),
        ("URL", "neo4j://127.0.0.1:{port}", "cannot be reached.*TOPICWALK_NEO4J_URL"),
    ],
)
def test_a_wrong_setting_is_named(pack, neo4j, monkeypatch, name, value, message):
    monkeypatch.setenv(f"TOPICWALK_NEO4J_{name}", value.format(port=free_port()))
    with pytest.raises(ServiceError, match=message):
        wiki.classifier(pack, vectorizer="neo4j")
