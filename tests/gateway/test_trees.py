"""A taxonomy over HTTP."""

from support.packs import make_pack
from topicwalk import Classifier

TEXTS = ["He sank a birdie putt.", "A forehand at Wimbledon", "The jury acquitted her."]


def test_one_text(gateway):
    body = {"text": TEXTS[0], "topics": "iab"}
    first = gateway.json("POST", "/v1/classify", body)[1]["topics"][0]
    assert (first["name"], first["id"], first["parents"]) == ("Golf", "512", ["Sports"])
    first = gateway.json("POST", "/v1/classify?depth=1", body)[1]["topics"][0]
    assert (first["name"], first["parents"]) == ("Sports", [])


def test_a_job_with_a_sheet(gateway, tmp_path):
    (sheet := tmp_path / "t.csv").write_text(
        "id,name,parent\n1,Sports,\n2,Golf,1\n3,Tennis,1\n4,Law,"
    )
    client = gateway.client()
    job = client.submit(TEXTS, topics=sheet, depth=2)
    assert list(client.results(job)) == list(Classifier(sheet).pipe(TEXTS))
    address = f"/v1/jobs/{job['id']}"
    sports = gateway.json("GET", f"{address}/summary")[1]["topics"][0]
    assert (sports["name"], sports["documents"]) == ("Sports", 2)
    assert {(each["id"], each["documents"]) for each in sports["topics"]} == {("2", 1), ("3", 1)}
    table = gateway.request("GET", f"{address}/results?format=csv", None, None)[2].decode()
    assert "error,topic_id_1,parents_1" in table and ",2,Sports," in table


def test_the_client_reads_a_thesaurus_in_the_packs_language(gateway, tmp_path):
    pack = make_pack(tmp_path, language="de", categories=[("Recht", "Alles")])
    (terms := tmp_path / "terms.ttl").write_text(
        "@prefix s: <http://www.w3.org/2004/02/skos/core#> .\n"
        '<urn:1> a s:Concept; s:prefLabel "Law"@en, "Recht"@de .'
    )
    row = gateway.client().classify("Das Recht", pack=pack.name, topics=terms)
    assert row.topics[0].name == "Recht"
