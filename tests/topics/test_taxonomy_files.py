"""Taxonomies as their publishers ship them."""

import gzip
import io
import json
import zipfile

import openpyxl
import pyoxigraph
import pytest

from topicwalk.errors import InputError, TopicError
from topicwalk.text.labels import label_forms
from topicwalk.topics.definitions import parse_topics
from topicwalk.topics.files import topics_option

PREFIXES = """@prefix s: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://x.org/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix dct: <http://purl.org/dc/terms/> .
@prefix eu: <http://eurovoc.europa.eu/schema#> .
"""
TURTLE = f"""{PREFIXES}:1 s:prefLabel "Food"@en, "Essen"@de .
:2 s:prefLabel "Café"@en; s:broader :1 .
:3 s:prefLabel "Law"@en; s:topConceptOf :scheme .
:4 s:prefLabel "Bistro"@en; s:broader :1; owl:deprecated true; dct:isReplacedBy :2 ."""
XML = pyoxigraph.serialize(
    pyoxigraph.parse(TURTLE, pyoxigraph.RdfFormat.TURTLE), format=pyoxigraph.RdfFormat.RDF_XML
).decode()
IPTC = {
    "@context": "https://context.invalid/IKOS.jsonld",
    "conceptSet": [
        {"uri": "http://x.org/1", "qcode": "m:1", "prefLabel": {"en-GB": "Food"}},
        {"uri": "http://x.org/2", "prefLabel": {"en-GB": "Café"}, "broader": ["m:1"]},
        {"uri": "http://x.org/3", "prefLabel": {"en-GB": "Law"}},
        {"uri": "http://x.org/4", "prefLabel": {"en-GB": "Bistro"}, "retired": "2020"},
    ],
}
TIERS = "A title\t\t\t\t\r\nUnique ID\tParent\tName\tTier 1\tTier 2\r\n1\t\tFood\tFood\t\r\n"
TIERS += "2\t1\tCafé\tFood\tCafé\r\n\r\n3\t\tLaw\tLaw\r\n"


def zipped(**members):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def workbook(rows):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return parse_topics(topics_option(tmp_path / name), [])


FILES = {
    "a.ttl": TURTLE,
    "a.ttl.gz": gzip.compress(TURTLE.encode()),
    "a.zip": zipped(readme="Hello", terms=XML),
    "latin.rdf": XML.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
    "iptc.json": json.dumps(IPTC),
    "iab.tsv": TIERS,
    "utf16.txt": TIERS.encode("utf-16"),
    "ids.csv": "ID;Label;Parent_ID\n2;Café;1\n1;Food;0\n3;Law;3\n",
    "ids.xlsx": workbook([["id", "name", "parent"], [1, "Food"], [2, "Café", 1], [3, "Law"]]),
    "google.txt": "# Version 1\n1 - Food\n2 - Food > Café\n3 - Law\n",
    "stairs.csv": "Level 1,Level 2\nFood,\n,Café\nLaw,\n",
    "reversed.csv": "Tier 2,Tier 1\n,Food\nCafé,Food\n,Law\n",
    "typed.csv": "```csv\nTier 1,Tier 2\nFood,\nFOOD.,Café\nLaw,\n```\n",
    "leaves.csv": "Category,Subcategory\nFood,Café\nLaw,\n",
    "paths.txt": "Food > Café\nLaw\n",
    "slashes.txt": "/Food\n/Food/Café\n/Law\n",
    "nested.yaml": "Food:\n  - Café\nLaw:\n",
}


@pytest.mark.parametrize("name", FILES)
def test_each_form_gives_the_same_tree(tmp_path, name):
    tree = read(tmp_path, name, FILES[name]).tree
    assert tree.paths == [("Food",), ("Law",), ("Food", "Café")]
    has_ids = list(FILES).index(name) <= list(FILES).index("google.txt")
    assert tree.ids[2].removeprefix("http://x.org/") == ("2" if has_ids else "Food > Café")


@pytest.mark.parametrize(
    "content",
    [
        "<http://x.org/1>\tbaking\t64.1\n<http://x.org/2>\ttravel\n",
        'My subjects\n\n"<http://x.org/1>";"baking"\n<http://x.org/2> ;travel\n',
        "baking,<http://x.org/1>\ntravel,<http://x.org/2>\n",
    ],
)
def test_annifs_subjects(tmp_path, content):
    tree = read(tmp_path, "s.tsv", content).tree
    assert (tree.names, tree.ids) == (["baking", "travel"], ["http://x.org/1", "http://x.org/2"])


def test_a_list_of_names_stays_flat(tmp_path):
    chosen = read(tmp_path, "t.txt", "Base jumping\nName\nFood, drink\n")
    assert (chosen.tree, len(chosen.topics)) == (None, 3)


def test_a_retired_concepts_labels_lead_to_its_successor(tmp_path):
    assert read(tmp_path, "a.ttl", TURTLE).topics[2].labels == ["Bistro"]


def test_schemes_and_domains_give_structure(tmp_path):
    content = f"""{PREFIXES}:all s:prefLabel "Everything"@en; s:hasTopConcept :a, :b .
    :d a s:Concept; s:prefLabel "04 POLITICS"@en . :m s:prefLabel "0406 parties"@en; eu:domain :d .
    :n s:prefLabel "0411 voting"@en; eu:domain :d; s:hasTopConcept :b .
    :a s:prefLabel "green party"@en; s:topConceptOf :m . :b s:prefLabel "ballot"@en ."""
    assert read(tmp_path, "a.ttl", content).tree.paths[3:] == [
        ("POLITICS", "parties", "green party"),
        ("POLITICS", "voting", "ballot"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.ttl", TURTLE[:-9], "cut off"),
        ("a.zip", FILES["a.zip"][:-30], "cut off or damaged"),
        ("b.zip", zipped(readme="Hello"), "no SKOS"),
        ("a.json", json.dumps(IPTC)[:-9], "cut off"),
        ("a.jsonld", '{"@context": "https://context.invalid/", "@id": "urn:a"}', "not valid"),
        ("a.csv", "id,name,parent\n1,Food,9\n", "parent '9'"),
        ("a.csv", "id,name\n1,\n", "row 2.*no name"),
        ("a.tsv", "<http://x.org/1>\tbaking\ntravel\n", "line 2"),
        ("a.xlsx", workbook([["a", "b"]]), "no header"),
    ],
    ids=lambda value: value if len(value) < 20 and isinstance(value, str) else "",
)
def test_refusals(tmp_path, name, content, message):
    with pytest.raises((TopicError, InputError), match=message):
        read(tmp_path, name, content)


@pytest.mark.parametrize(
    ("label", "found", "not_found"),
    [
        ("buoys (navigation)", ["buoys", "buoy"], "navigation"),
        ("VAT (value added tax)", ["VAT", "value added taxes"], "vat"),
        ("Georgia (USA)", ["Georgia"], "USA"),
        ("Art, Modern", ["Modern Art"], "Modern"),
        ("prisoners of war", ["prisoner of war"], "prisoners of wars"),
        ("children", ["child"], "childrens"),
        ("news", ["news"], "new"),
        ("AIDS", ["AIDS"], "AID"),
    ],
)
def test_forms_of_a_label(label, found, not_found):
    forms = label_forms(label, english=True)
    assert set(found) <= set(forms) and not_found not in forms
