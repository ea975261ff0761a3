"""Both kinds as single requests and as bulk jobs, on a real gateway."""

import csv
import json

import msgspec
import pytest

from benchmarks.cluster import Cluster
from support.articles import typed_rows, wiki_pack
from topicwalk.articles import Suggester, TypeModel


@pytest.fixture(scope="module")
def gateway(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster"), chunk_documents=25, concurrency=1) as cluster:
        yield cluster.gateway()


def post(gateway, route, **body):
    headers = {"Content-Type": "application/json"}
    status, _, answer = gateway.request("POST", f"/v1/{route}", json.dumps(body), headers)
    return status, json.loads(answer)


def test_types(gateway):
    model, records = TypeModel.train(typed_rows()), [*typed_rows(), {"title": "No pack"}]
    path = model.save("served")
    expected = msgspec.to_builtins(model.predict(records))
    assert post(gateway, "types", model="served", documents=records) == (200, {"results": expected})
    _, row = post(gateway, "types", model="served", categories=["2050 births"])
    assert row["types"][0]["name"] == "person"
    status, problem = post(gateway, "types", model=str(path), categories=["2050 births"])
    assert (status // 100, "not a path" in problem["detail"]) == (4, True)

    client = gateway.client()
    job = client.submit(records, kind="types", model="served")
    assert list(client.results(job)) == expected
    assert client.status(job)["counts"] == {"done": 61, "ok": 60, "no_evidence": 0, "error": 1}
    table = b"".join(client.download(job, "csv")).decode("utf-8-sig")
    assert next(csv.DictReader(table.splitlines()))["type_1"] == "city"


def test_categories(gateway, tmp_path):
    pack = wiki_pack(tmp_path)
    titles = [*pack.articles, "Nobody"]
    (tmp_path / "titles.txt").write_text("\n".join(titles))
    expected = msgspec.to_builtins(list(Suggester(pack).pipe(titles, check=True)))
    client = gateway.client()
    job = client.submit(tmp_path / "titles.txt", kind="categories", pack=pack.name, check=True)
    assert list(client.results(job)) == expected

    _, row = post(gateway, "categories", pack=pack.name, wikitext="[[River 1]] [[River 2]]")
    assert row["categories"][0]["name"] == "Rivers"
    status, problem = post(gateway, "categories", title="Law")
    assert (status // 100, "no links" in problem["detail"]) == (4, True)
