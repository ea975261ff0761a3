"""Every mix of back ends must agree with the pack alone, and that with brute force."""

import json
import subprocess

import pytest

from support import awkward_wiki as wiki
from support.packs import make_pack
from support.programs import need
from support.stand_ins import Reply
from topicwalk import Classifier
from topicwalk.export import load_into_neo4j
from topicwalk.results import from_lines


def test_the_pack_alone_agrees_with_brute_force(pack):
    found = list(map(wiki.counts, wiki.classifier(pack).pipe(wiki.TEXTS)))
    assert found == wiki.expected_counts()
    assert found[wiki.ARTICLES.index("In a topic")] == {wiki.TOPICS[1]: 1}
    assert all(found[: len(wiki.ODD_ARTICLES)])


@pytest.mark.parametrize("vectorizer", ["pack", "neo4j"])
@pytest.mark.parametrize("endpoint", [None, "oxigraph", "virtuoso"])
@pytest.mark.parametrize("annotator", ["pack", "spotlight"])
def test_every_mix_gives_the_same_rows(pack, annotator, endpoint, vectorizer, request, proxied):
    for service in {annotator, vectorizer} - {"pack"}:
        request.getfixturevalue(service)
    proxy = endpoint and proxied(request.getfixturevalue(endpoint))
    extractor = "sparql" if endpoint else "pack"
    mix = {"annotator": annotator, "extractor": extractor, "vectorizer": vectorizer}
    options = {"levels": 2, "explain": True}

    found = list(wiki.classifier(pack, **mix, **options).pipe(wiki.TEXTS))

    expected = list(wiki.classifier(pack, **options).pipe(wiki.TEXTS))
    for entity in (entity for row in found + expected for entity in row.entities):
        entity.score = None  # Each annotator has its own.
    assert found == expected
    if endpoint == "virtuoso":
        assert "X-SPARQL-MaxRows" in proxy.passed_headers


def test_weighted_keeps_the_inherited_words_under_every_back_end(
    tmp_path, spotlight, oxigraph, neo4j, proxied
):
    edges = [*wiki.EDGES, ("Music", "Root"), ("Law", "Root"), ("AC/DC albums", "Music")]
    pack = make_pack(tmp_path, root="Root", inherit=True, **wiki.TABLES | {"categories": edges})
    load_into_neo4j(pack, replace=True)
    proxied(oxigraph)
    texts = [*wiki.TEXTS[:40], "The judge and the jury heard the lawsuit."]
    options = {"topics": ["Music", "Law", *wiki.TOPICS], "pack": pack.name, "categories": 3}

    alone = list(Classifier(**options).pipe(texts))
    mixed = Classifier(**options, extractor="sparql", vectorizer="neo4j")
    linked = Classifier(**options, annotator="spotlight", extractor="sparql", vectorizer="neo4j")

    assert alone[-1].topics[0].name == "Law"
    assert list(mixed.pipe(texts)) == alone
    assert linked.classify(texts[-1]).topics == alone[-1].topics


def test_the_command_line_reports_unknown_names_and_outages(
    pack, spotlight, oxigraph, proxied, neo4j, tmp_path
):
    proxied(oxigraph)
    path = tmp_path / "texts.jsonl"
    texts = [*wiki.TEXTS, "Newcomer Stranger"]
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    command = [need("topicwalk"), "classify", path, "--pack", pack.name, "--workers", "2"]
    command += ["--method=paths", "--top=0", *(f"--topic={topic}" for topic in wiki.TOPICS)]
    command += ["--annotator=spotlight", "--extractor=sparql", "--vectorizer=neo4j"]

    done = subprocess.run(command, capture_output=True, text=True)
    spotlight.outage = Reply(502)
    stopped = subprocess.run(command, capture_output=True, text=True)

    found = list(map(wiki.counts, from_lines(done.stdout.encode())))
    assert found == [*wiki.expected_counts(), {wiki.TOPICS[0]: 1}]
    assert "1 article" in done.stderr and "1 categor" in done.stderr
    assert (stopped.returncode, stopped.stdout) == (1, "")
    assert "error: Spotlight answers HTTP 502" in stopped.stderr
