import gzip
import json

import pyoxigraph
import pytest
from typer.testing import CliRunner

from support import awkward_wiki as wiki
from support import databases, oracle
from topicwalk.errors import OptionsError
from topicwalk.export import load_into_neo4j, write_triples
from topicwalk.export import neo4j as loading
from topicwalk.outside import dbpedia
from topicwalk_services.cli.pack import app

GRAPH = oracle.visible_graph(wiki.EDGES, wiki.HIDDEN)


def export(*arguments):
    return CliRunner().invoke(app, ["export", *map(str, arguments)], catch_exceptions=False)


def expected_nodes(pack):
    nodes = [(name, at, sorted(GRAPH[name], key=repr)) for at, name in enumerate(pack.categories)]
    assert len(nodes) == len(GRAPH)
    return sorted(nodes, key=repr)


def test_neo4j_admin_imports_the_files(pack, neo4j_server):
    assert neo4j_server.imported == expected_nodes(pack)


def test_loading_replaces_only_categories_and_only_when_asked(pack, neo4j, monkeypatch):
    monkeypatch.setattr(loading, "BATCH", 16)
    neo4j.execute_query("CREATE (:Category {categoryName: 'Mine'})-[:NOTED_IN]->(:Notebook)")
    before = databases.read_categories(neo4j)
    with pytest.raises(OptionsError, match="--replace"):
        load_into_neo4j(pack)
    assert databases.read_categories(neo4j) == before

    printed = json.loads(export(pack.name, "--to", "neo4j", "--replace", "--json").stdout)

    assert (printed["categories"], printed["edges"]) == (len(GRAPH), len(GRAPH.edges))
    assert databases.read_categories(neo4j) == expected_nodes(pack)
    assert neo4j.execute_query("MATCH (n:Notebook) RETURN n").records


def test_triples_are_strictly_valid_and_hold_the_pack(pack, tmp_path):
    export(pack.name, "--to", "ntriples", "-o", tmp_path / "wiki.nt.gz")
    data = gzip.decompress((tmp_path / "wiki.nt.gz").read_bytes())
    triples = list(pyoxigraph.parse(data, pyoxigraph.RdfFormat.N_TRIPLES))

    def title(term):
        name = term.value.removeprefix("http://dbpedia.org/resource/").removeprefix("Category:")
        return dbpedia.decode_title(name)

    def pairs(predicate):
        return {(title(s), title(o)) for s, p, o, _ in triples if p.value == predicate}

    assert pairs(f"{dbpedia.SKOS}broader") == set(GRAPH.edges)
    assert pairs(dbpedia.SUBJECT) == {pair for pair in wiki.MEMBERS if pair[1] in GRAPH}
    assert pairs(dbpedia.REDIRECTS) == {("Old name", "Café Müller")}
    assert {o.value for _, p, o, _ in triples if p.value.endswith("prefLabel")} == set(GRAPH)


@pytest.mark.parametrize("kind", ["ntriples", "neo4j-admin"])
def test_files_are_written_over_only_when_asked(pack, tmp_path, kind):
    command = pack.name, "--to", kind, "-o", tmp_path / "out"
    assert "Wrote" in export(*command).stderr
    with pytest.raises(OptionsError, match="--replace"):
        export(*command)
    assert export(*command, "--replace").exit_code == 0


def test_an_interrupted_export_leaves_the_old_file(pack, tmp_path):
    def interrupt(done, total):
        raise KeyboardInterrupt

    (tmp_path / "wiki.nt").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_triples(pack, tmp_path / "wiki.nt", replace=True, progress=interrupt)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_triples_keep_the_credits_of_the_starter(tmp_path):
    export("--to", "ntriples", "-o", tmp_path / "starter.nt")
    assert "CC BY-SA" in (tmp_path / "starter.nt").read_text(encoding="utf-8").partition("\n<")[0]
