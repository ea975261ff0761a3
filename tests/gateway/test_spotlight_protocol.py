"""The gateway in the place of DBpedia Spotlight."""

import json
from urllib.parse import urlencode

import pytest
import spotlight
from lxml import etree

from benchmarks.cluster import Cluster
from topicwalk import Classifier

TEXT = "😀 Tesla recalled electric cars in Berlin, and Apple unveiled a new iPhone."
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


def ask(gateway, action="annotate", accept="application/json", **fields):
    return gateway.request("POST", f"/rest/{action}", urlencode(fields), FORM | {"Accept": accept})


def resources(gateway, **fields):
    return json.loads(ask(gateway, **fields)[2]).get("Resources", [])


def test_annotate_gives_the_entities_as_strings_at_utf16_offsets(gateway):
    reply = json.loads(ask(gateway, text=TEXT, confidence=0)[2])
    assert (
        gateway.json("GET", "/rest/annotate?" + urlencode({"text": TEXT, "confidence": 0}))[1]
        == reply
    )
    found = reply.pop("Resources")
    assert reply == {"@text": TEXT, "@confidence": "0.0", "@support": "0"} | {
        "@types": "", "@sparql": "", "@policy": "whitelist"
    }  # fmt: skip
    assert {type(value) for each in found for value in each.values()} == {str}
    entities = Classifier(entities=True).classify(TEXT).entities
    assert [(each["@surfaceForm"], each["@URI"], int(each["@offset"])) for each in found] == [
        (e.text, "http://dbpedia.org/resource/" + e.article.replace(" ", "_"), e.start + 1)
        for e in entities
    ]
    scores = [float(each["@similarityScore"]) for each in found]
    assert scores == pytest.approx([entity.score for entity in entities], abs=1e-4)
    assert (found[0]["@URI"], found[0]["@offset"]) == (
        "http://dbpedia.org/resource/Tesla,_Inc.",
        "3",
    )


def test_confidence_and_support_filter(gateway):
    found = resources(gateway, text=TEXT, confidence=0)
    for name, key, kind in ("confidence", "@similarityScore", float), ("support", "@support", int):
        lower, least = sorted(kind(each[key]) for each in found)[1:3]
        bar = least if kind is int else (lower + least) / 2
        expected = [each for each in found if kind(each[key]) >= bar]
        assert resources(gateway, text=TEXT, **{"confidence": 0, name: bar}) == expected != found
    assert "Resources" not in json.loads(ask(gateway, text="and so on")[2])


@pytest.mark.parametrize("action", ["annotate", "candidates", "spot"])
def test_xml_says_the_same_and_the_text_stays_text(gateway, action):
    text = TEXT + ' "/><Resource URI="x"/> &amp; \x00\n Paris'
    _, headers, body = ask(
        gateway, action, "text/html, application/xml;q=0.9, */*;q=0.8", text=text
    )
    root, reply = etree.fromstring(body), json.loads(ask(gateway, action, text=text)[2])
    assert (headers["Content-Type"], root.get("text")) == (
        "text/xml; charset=utf-8",
        text.replace("\x00", " "),
    )
    if action == "annotate":
        elements, expected = root.findall("Resources/Resource"), reply["Resources"]
    else:
        elements, expected = root.findall("surfaceForm"), reply["annotation"]["surfaceForm"]
    assert [{f"@{name}": value for name, value in each.items()} for each in elements] == [
        {name: value for name, value in each.items() if name != "resource"} for each in expected
    ]
    assert len(elements) >= 4


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[
            ("url", "http://example.invalid/"),
            ("sparql", "SELECT * {}"),
            ("types", "DBpedia:Place"),
        ],
        *[
            ("spotter", "NESpotter"),
            ("disambiguator", "Document"),
            ("coreferenceResolution", "false"),
        ],
        *[("confidence", "2"), ("support", "many"), ("policy", "grey"), ("confidance", "0.2")],
        ("text", " "),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(gateway, name, value):
    status, _, body = ask(gateway, **{"text": TEXT, name: value})
    assert status == 422
    assert name in json.loads(body)["detail"]


def test_limits_and_formats(gateway):
    assert ask(gateway, text="a" * (2 << 20))[0] == 413
    assert ask(gateway, accept="text/turtle", text=TEXT)[0] == 406
    assert gateway.request("POST", "/rest/annotate", "text=%FF", FORM)[0] == 400
    assert (
        gateway.json(
            "POST", "/rest/annotate", {"text": TEXT}, {"Content-Type": "application/json"}
        )[0]
        == 415
    )
    assert len(resources(gateway, text="Berlin is in Germany. " * 2_000)) == 4_000


def test_pyspotlight_works_unchanged(gateway):
    first, *_ = spotlight.annotate(f"{gateway.url}/rest/annotate", TEXT, confidence=0.4, support=20)
    assert (first["surfaceForm"], first["offset"]) == ("Tesla", 3)
    assert first["URI"].endswith("Tesla,_Inc.") and 0.4 <= first["similarityScore"] <= 1
    (form,) = spotlight.candidates(
        f"{gateway.url}/rest/candidates", "The probe orbits Mercury.", 0
    )[-1:]
    labels = [each["label"] for each in form["resource"]]
    assert labels[0] == "Mercury (planet)" and "Mercury (mythology)" in labels


@pytest.mark.parametrize("process", ["annotate", "candidates", "spot"])
def test_spacy_dbpedia_spotlight_works_unchanged(gateway, process):
    import spacy

    nlp = spacy.blank("en")
    settings = {"dbpedia_rest_endpoint": f"{gateway.url}/rest", "process": process}
    nlp.add_pipe("dbpedia_spotlight", config=settings)
    found = {span.text: span.kb_id_ for span in nlp(TEXT[2:]).ents}
    assert {"Tesla", "Berlin", "Apple"} <= found.keys()
    assert process == "spot" or found["Apple"] == "http://dbpedia.org/resource/Apple_Inc."


def test_our_own_annotator_works_against_another_gateway_and_its_keys(tmp_path, monkeypatch):
    key = "k" * 32
    with Cluster(tmp_path, api_keys=key, concurrency=1) as cluster:
        other = cluster.gateway()
        assert ask(other, text=TEXT)[0] == 401
        wrong = FORM | {"Authorization": "Basic eDp5"}
        assert other.request("POST", "/rest/spot", "text=a", wrong)[0] == 401
        monkeypatch.setenv(
            "TOPICWALK_SPOTLIGHT_URL", other.url.replace("//", f"//x:{key}@") + "/rest"
        )
        monkeypatch.setenv("TOPICWALK_SPOTLIGHT_CONFIDENCE", "0")
        remote, own = (
            Classifier(entities=True, annotator=name).classify(TEXT)
            for name in ("spotlight", "pack")
        )
    assert remote.entities == own.entities != []
    assert remote.topics[0].name == own.topics[0].name
