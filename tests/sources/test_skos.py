import pyoxigraph
import pytest

from support.wikis import table_rows
from topicwalk import Classifier
from topicwalk.errors import InputError

THESAURUS = """\ufeff# A library's subjects
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix : <http://example.org/terms/> .
:farming skos:prefLabel "agriculture"@en, "Landwirtschaft"@de ; skos:altLabel "farming"@en-GB ;
    skos:narrower :maize .
:maize skos:prefLabel "maize"@en, "Mais"@de ; skos:altLabel "sweet\\tcorn"@en ;
    skos:hiddenLabel "maise"@en .
:metals a skos:Concept ; xl:prefLabel [ xl:literalForm "metals"@en ] .
:hg skos:prefLabel "mercury"@en ; skos:altLabel "quicksilver"@en ; skos:broader :metals .
:space skos:prefLabel "astronomy"@en .
:planet skos:prefLabel "mercury"@en ; skos:broader :space .
"""


def in_syntax(extension):
    triples = pyoxigraph.parse(THESAURUS[1:], pyoxigraph.RdfFormat.TURTLE)
    if extension == "nq":
        triples = [pyoxigraph.Quad(*t.triple, pyoxigraph.NamedNode("urn:graph")) for t in triples]
    return pyoxigraph.serialize(triples, format=pyoxigraph.RdfFormat.from_extension(extension))


@pytest.mark.parametrize("syntax", ["as typed", "nt", "nq", "rdf", "jsonld"])
def test_each_syntax_gives_the_same_graph(tables, syntax):
    folder = tables({"terms": THESAURUS if syntax == "as typed" else in_syntax(syntax)})
    assert table_rows(folder, "categories") == [
        ("agriculture", "All concepts"),
        ("astronomy", "All concepts"),
        ("maize", "agriculture"),
        ("mercury (hg)", "metals"),
        ("mercury (planet)", "astronomy"),
        ("metals", "All concepts"),
    ]


@pytest.mark.parametrize("method", ["weighted", "paths"])
def test_every_label_is_found_in_text(build, method):
    classifier = Classifier(pack=build({"terms": THESAURUS}).name, topics="wiki", method=method)
    for text, topic in [
        ("we grow sweet corn", "agriculture"),
        ("a field of maise", "agriculture"),
        ("a drop of quicksilver", "metals"),
    ]:
        assert classifier.classify(text).topics[0].name == topic


def test_a_concept_named_like_a_wikipedias_root_is_no_root(build):
    names = ["Droit", "Article", "Articles", "Alinéa"]
    lines = [f':{n} skos:prefLabel "{name}"@fr .' for n, name in enumerate(names)]
    lines += [f":{n + 1} skos:broader :{n} ." for n in range(3)]
    pack = build({"terms": THESAURUS.partition(":farming")[0] + "\n".join(lines)})
    assert (pack.manifest.root, pack.manifest.language) == ("Droit", "fr")


def test_another_label_can_name_a_topic(build):
    classifier = Classifier(pack=build({"terms": THESAURUS}).name, topics=["farming", "metals"])
    assert classifier.classify("a field of maize").topics[0].name == "farming"


def test_the_language_picks_the_labels(build):
    pack = build({"terms": THESAURUS}, language="de")
    assert {"Mais", "Landwirtschaft", "astronomy"} <= set(pack.categories)
    with pytest.raises(InputError, match="Choose --language from de, en"):
        build(language="fr")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (THESAURUS[:-20], "cut off"),
        (THESAURUS.replace(":space skos", "space skos"), "not valid.*line 11"),
        (in_syntax("rdf").rpartition(b"<rdf:Description")[0], "cut off"),
        ("<urn:a> <urn:b> <urn:c> .", "zero SKOS concepts"),
    ],
    ids=["cut", "broken", "cut XML", "no SKOS"],
)
def test_refusals(build, content, message):
    with pytest.raises(InputError, match=message):
        build({"terms.ttl": content})


LIBRARY = f"""{THESAURUS}
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix dct: <http://purl.org/dc/terms/> .
:old skos:prefLabel "astronomy"@en ; skos:altLabel "stargazing"@en ; a skos:Concept ;
    owl:deprecated true ; dct:isReplacedBy :space .
:silo skos:prefLabel "silos (buildings)"@en ; skos:broader :farming .
:cap skos:prefLabel "CAP (common agricultural policy)"@en ; skos:broader :farming .
"""


def test_a_pack_is_a_tree_whose_labels_match_as_texts_use_them(build):
    pack = build({"terms": LIBRARY}).name
    assert Classifier(pack=pack).topic_names == ["agriculture", "astronomy", "metals"]
    texts = ["We went stargazing.", "A silo stood there.", "The CAP was cut.", "He wore a cap."]
    rows = list(Classifier(pack=pack, depth=2, explain=True).pipe(texts))
    ids = [[topic.id.rpartition("/")[2] for topic in row.topics] for row in rows]
    assert ids == [["space"], ["silo"], ["cap"], []]
    assert [len(row.entities) for row in rows] == [1, 1, 1, 0]


def test_annifs_subjects_make_a_pack(build):
    pack = build({"subjects.tsv": "<http://x.org/1>\tbaking\n<http://x.org/2>\ttravel\n"})
    assert Classifier(pack=pack.name).classify("travels").topics[0].id == "http://x.org/2"
