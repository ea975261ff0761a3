"""The servers start once for this folder. Each test says which of them topicwalk is told about."""

from contextlib import ExitStack
from pathlib import Path

import pytest

from benchmarks.cluster import free_port
from support import awkward_wiki as wiki
from support import databases, stand_ins
from support.packs import make_pack
from support.programs import need
from topicwalk.export import load_into_neo4j, write_import_files, write_triples
from topicwalk.export.import_files import import_arguments
from topicwalk.extract.sparql_cache import shared_cache

ROW_CAP = 50

# What DBpedia has beyond a pack's export.
_R, _SUBJECT = "http://dbpedia.org/resource/", "<http://purl.org/dc/terms/subject>"
_REDIRECTS = "<http://dbpedia.org/ontology/wikiPageRedirects>"
_MORE = f"""\
<{_R}In_a_topic> {_SUBJECT} <{_R}Category:Category_3> .
<{_R}In_a_topic> {_SUBJECT} <http://id.example/subjects/85> .
<{_R}Newcomer> {_SUBJECT} <{_R}Category:Arts_&_crafts> .
<{_R}Newcomer> {_SUBJECT} <{_R}Category:New_category> .
<{_R}Moved_once> {_REDIRECTS} <{_R}Newcomer> .
<{_R}Moved_once> {_SUBJECT} <{_R}Category:1990> .
<{_R}Moved_twice> {_REDIRECTS} <{_R}Moved_once> .
<{_R}Ping> {_REDIRECTS} <{_R}Pong> .
<{_R}Pong> {_REDIRECTS} <{_R}Ping> .
""" + "".join(f"<{_R}Crowded> {_SUBJECT} <{_R}Category:C{n}> .\n" for n in range(ROW_CAP + 1))
_NOT_AN_IRI = f"<{_R}5%_raw> {_SUBJECT} <{_R}Category:100%_cotton> .\n"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.xdist_group("outside"))


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    shared_cache.cache_clear()
    for service in ("SPOTLIGHT", "SPARQL", "NEO4J"):
        monkeypatch.setenv(f"TOPICWALK_{service}_RETRY_SECONDS", "0.05")


@pytest.fixture(scope="session")
def pack(tmp_path_factory, topicwalk_home):
    return make_pack(tmp_path_factory.mktemp("wiki"), root="Root", **wiki.TABLES)


def _triples(pack, folder, more):
    path = folder / "wiki.nt"
    write_triples(pack, path)
    path.write_bytes(path.read_bytes() + more.encode())
    return path


@pytest.fixture(scope="session")
def oxigraph(pack, tmp_path_factory):
    folder = tmp_path_factory.mktemp("oxigraph")
    with databases.oxigraph(folder, _triples(pack, folder, _MORE)) as endpoint:
        yield endpoint


@pytest.fixture(scope="session")
def virtuoso(pack, tmp_path_factory):
    folder = tmp_path_factory.mktemp("virtuoso")
    with databases.virtuoso(
        folder, _triples(pack, folder, _MORE + _NOT_AN_IRI), ROW_CAP
    ) as endpoint:
        yield endpoint


@pytest.fixture(scope="session")
def neo4j_server(pack, tmp_path_factory):
    """It starts from the import files. `imported` is what neo4j-admin made of them."""
    folder = tmp_path_factory.mktemp("neo4j")
    server = databases.Neo4j(folder)
    write_import_files(pack, folder / "files")
    server.admin(*import_arguments(folder / "files"), "--max-off-heap-memory=64m", "--threads=1")
    with server.serving() as server.driver:
        server.imported = databases.read_categories(server.driver)
        yield server


@pytest.fixture
def neo4j(neo4j_server, pack, monkeypatch):
    """A driver for a database that holds just the pack."""
    for name, value in neo4j_server.variables.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("TOPICWALK_NEO4J_REFRESH_SECONDS", "0")
    if databases.read_categories(neo4j_server.driver) != neo4j_server.imported:
        load_into_neo4j(pack, replace=True)
    return neo4j_server.driver


@pytest.fixture
def spotlight(monkeypatch):
    others = ["Newcomer", "Moved twice", "Ping", "Crowded", "5% raw", "Stranger", "Old name"]
    nested = {"New York": "New York", "York": "York", "New York Times": "The New York Times"}
    server = stand_ins.Spotlight(wiki.PHRASES | dict(zip(others, others, strict=True)) | nested)
    with server.serving("/rest") as server.url:
        monkeypatch.setenv("TOPICWALK_SPOTLIGHT_URL", server.url)
        yield server


@pytest.fixture
def proxied(monkeypatch):
    """Call it with an endpoint, to put a stand-in between that and topicwalk."""
    with ExitStack() as stack:

        def start(endpoint):
            proxy = stand_ins.SparqlProxy(endpoint)
            monkeypatch.setenv(
                "TOPICWALK_SPARQL_URL", stack.enter_context(proxy.serving("/sparql"))
            )
            return proxy

        yield start


@pytest.fixture
def redis_url(tmp_path):
    port = free_port()
    command = [need("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with databases.running(command, tmp_path, port):
        yield f"redis://127.0.0.1:{port}/0"
