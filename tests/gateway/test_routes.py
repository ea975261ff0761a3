import csv
import io
import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pyarrow.parquet as pq
import pytest

from support.articles import typed_rows, wiki_pack
from support.packs import make_pack
from support.services import rows, undisturbed
from topicwalk import Classifier
from topicwalk.articles.types.model import TypeModel
from topicwalk.documents import ReadOptions
from topicwalk.results import from_lines

TEXT = "The court upheld the treaty."


@pytest.fixture(scope="module")
def job(gateway, corpus):
    return gateway.client().wait(gateway.client().submit(corpus))


def test_requests_that_arrive_together_get_their_own_rows(gateway, corpus):
    texts = [json.loads(line)["text"] for line in corpus.read_text().splitlines()]
    with ThreadPoolExecutor(16) as pool:
        got = list(pool.map(gateway.client().classify, texts))
    assert [row.topics for row in got] == [row.topics for row in Classifier().pipe(texts)]


def test_options_in_the_query_equal_those_in_the_body(gateway):
    body = {"id": 7, "text": TEXT, "topic": ["Law", "Music"], "explain": True}
    status, row = gateway.json("POST", "/v1/classify", body)
    assert (status, row["id"], row["topics"][0]["name"]) == (200, "7", "Law")
    path = "/v1/classify?topic=Law&topic=Music&explain=true"
    assert gateway.json("POST", path, {"id": "7", "text": TEXT}) == (200, row)
    path = "/v1/classify?topics=Law&topics=Music&explain&min-relevance=0"
    body = {"id": None, "text": TEXT, "top": None}
    assert gateway.json("POST", path, body) == (200, row | {"id": "1"})


def test_half_an_emoji_and_a_byte_order_mark(gateway):
    text = "\ud83d \\ud83d \U0001f600\ude00 Albert Einstein"
    body = b"\xef\xbb\xbf" + json.dumps({"text": text, "explain": True}).encode()
    [entity] = gateway.json("POST", "/v1/classify", body)[1]["entities"]
    assert text[entity["start"] : entity["end"]] == "Albert Einstein"


def test_a_bad_document_in_a_list_costs_one_row(gateway):
    documents = [{"id": "007", "text": TEXT}, {"id": "b"}, {"id": "c", "text": ""}]
    results = gateway.json("POST", "/v1/classify", {"documents": documents})[1]["results"]
    assert [(row["id"], row["status"]) for row in results] == [
        ("007", "ok"),
        ("b", "error"),
        ("c", "no_evidence"),
    ]
    job = gateway.json("POST", "/v1/jobs", {"documents": documents})[1]
    assert list(map(json.loads, rows(gateway.client(), job).splitlines())) == results


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("/v1/classify", b"{", 400, "not a JSON object"),
        ("/v1/classify", {}, 422, '"text" or "documents"'),
        ("/v1/classify", {"text": 3}, 422, "text must be a string"),
        ("/v1/classify", {"text": "", "topix": 1}, 422, "no option 'topix'"),
        ("/v1/classify", {"text": "", "topic": "Chemestry"}, 422, "Chemestry"),
        ("/v1/classify", {"text": "", "topics": "examples/topics.yaml"}, 422, "no topic set"),
        ("/v1/classify", {"text": "", "pack": "../packs/starter"}, 422, "cannot name a pack"),
        ("/v1/classify?top=1", {"text": "", "top": 2}, 422, "given twice"),
        ("/v1/types", {"title": "A", "model": "../model"}, 422, "not a path"),
        ("/v1/jobs", {"source": "a.txt"}, 422, "TOPICWALK_INPUT_ROOT"),
        ("/v1/jobs", {"documents": "text"}, 422, "must be a list"),
        ("/v1/jobs", b"id,text\n", 400, "?filename="),
        ("/v1/jobs?filename=a.txt", b"", 422, "empty"),
        ("/v1/jobs?filename=a.txt&kind=other", b"a", 422, "kind"),
        ("/v1/jobs/nope/cancel", None, 404, "no job"),
        (f"/v1/jobs/{'0' * 24}/cancel", None, 404, "no job"),
        ("/v1/models", None, 405, "GET"),
        ("/v2", None, 404, "no such route"),
    ],
)
def test_refusals_name_their_cause(gateway, path, body, status, words):
    got, problem = gateway.json("POST", path, body)
    assert (got, problem["status"]) == (status, status)
    assert words in problem["detail"]


def test_a_pack_that_is_built_again_is_used_at_once(gateway, tmp_path):
    for category in "Birds", "Fish":
        edges = [("Birds", "Root"), ("Fish", "Root")]
        make_pack(tmp_path, name="again", categories=edges, articles=[("Blue Zorp", category)])
        row = gateway.client().classify("A Blue Zorp", pack="again", topics="wiki")
        assert row.topics[0].name == category


def test_status_and_summary_agree_with_the_rows(gateway, corpus, job):
    results = from_lines(undisturbed(corpus))
    statuses = Counter(row.status for row in results)
    assert job["counts"] == {"done": 120, "no_evidence": 0, "error": 0, **statuses}
    assert (job["total"], job["progress"], job["name"]) == (120, 1, "corpus.jsonl")
    texts = {row["id"]: row["text"] for row in map(json.loads, corpus.read_text().splitlines())}
    leaders = {row.id: row.topics[0].name for row in results if row.topics}
    topics = gateway.client().summary(job)["topics"]
    assert Counter({t["name"]: t["documents"] for t in topics}) == Counter(leaders.values())
    for topic in topics:
        assert len(topic["examples"]) == min(3, topic["documents"])
        for example in topic["examples"]:
            assert (leaders[example["id"]], texts[example["id"]]) == (
                topic["name"],
                example["text"],
            )


def test_every_range_of_rows(gateway, corpus, job):
    lines = undisturbed(corpus).splitlines(keepends=True)
    for offset in 0, 1, 49, 50, 51, 119, 120, 10**30:
        for limit in 0, 1, 50, 500:
            got = b"".join(gateway.client().download(job, offset=offset, limit=limit))
            assert got == b"".join(lines[offset : offset + limit])


def test_tables(gateway, job):
    ids = [f"d{row}" for row in range(120)]
    table = b"".join(gateway.client().download(job, "csv")).decode()
    assert [row["id"] for row in csv.DictReader(io.StringIO(table))] == ids
    table = b"".join(gateway.client().download(job, "parquet"))
    assert pq.read_table(io.BytesIO(table))["id"].to_pylist() == ids


def test_a_download_that_breaks_does_not_look_whole(gateway, corpus):
    job = gateway.client().wait(gateway.client().submit(corpus))
    (gateway.folder / "store/jobs/local" / job["id"] / "results/1").unlink()
    with pytest.raises(Exception, match=r"IncompleteRead|reset"):
        gateway.request("GET", f"/v1/jobs/{job['id']}/results")


def test_a_form_with_fields_on_both_sides_of_the_file(gateway, tmp_path):
    table = tmp_path / "a.csv"
    table.write_text(f"no,words,other,year\n007,{TEXT},x,1999\n")
    parts = [
        ('name="text_field"', "words"),
        ('name="file"; filename="a.csv"', table.read_text()),
        ('name="options"', '{"id_field": "no", "keep": ["year"], "top": 1}'),
    ]
    body = "".join(f"--b\r\nContent-Disposition: form-data; {h}\r\n\r\n{v}\r\n" for h, v in parts)
    headers = {"Content-Type": "multipart/form-data; boundary=b"}
    status, answer_headers, job = gateway.request("POST", "/v1/jobs", body + "--b--\r\n", headers)
    job = json.loads(job)
    assert (status, answer_headers["Location"]) == (202, f"/v1/jobs/{job['id']}")
    expected = undisturbed(table, ReadOptions(("words",), "no", ("year",)), top=1)
    assert rows(gateway.client(), job) == expected
    assert gateway.json("POST", "/v1/jobs", body[:-100], headers)[0] == 400


def test_idempotency(gateway):
    def submit(text=TEXT):
        body = {"documents": [{"text": text}]}
        return gateway.json("POST", "/v1/jobs", body, {"Idempotency-Key": "once"})

    before = len(list(gateway.client().jobs()))
    with ThreadPoolExecutor(6) as pool:
        [job_id] = {answer["id"] for _, answer in pool.map(lambda _: submit(), range(6))}
    assert submit("Another text")[0] == 422
    assert len(list(gateway.client().jobs())) == before + 1
    gateway.client().delete(job_id)
    assert submit("Another text")[0] == 202


def test_the_list_comes_in_pages_newest_first(gateway):
    ids = [gateway.client().submit([TEXT])["id"] for _ in range(3)][::-1]
    page = gateway.json("GET", "/v1/jobs?limit=2")[1]
    following = gateway.json("GET", f"/v1/jobs?limit=1&before={page['next']}")[1]
    assert [job["id"] for job in page["jobs"] + following["jobs"]] == ids


def test_topics(gateway):
    assert "Law" in gateway.json("GET", "/v1/topics")[1]["sets"]["default"]
    assert gateway.json("GET", "/v1/topics?q=music&limit=1")[1]["matches"][0]["name"] == "Music"


def test_categories_and_types_at_once_and_as_jobs(gateway, tmp_path):
    TypeModel.train(typed_rows()).save("kinds")
    cases = [
        ("categories", {"pack": wiki_pack(tmp_path).name}, {"title": "Stray"}, "Birds"),
        ("types", {"model": "kinds"}, {"categories": ["Cities in Peru"]}, "city"),
    ]
    for kind, options, document, best in cases:
        row = gateway.json("POST", f"/v1/{kind}", options | document)[1]
        assert row[kind][0]["name"] == best
        many = options | {"documents": [document]}
        assert gateway.json("POST", f"/v1/{kind}", many)[1] == {"results": [row]}
        job = gateway.json("POST", "/v1/jobs", many | {"kind": kind})[1]
        assert list(gateway.client().results(job)) == [row]
        assert gateway.json("POST", "/v1/jobs", many | {"kind": kind, "keep": "title"})[0] == 422
        assert best.encode() in b"".join(gateway.client().download(job, "csv"))


def test_the_page_has_a_strict_policy(gateway):
    status, headers, _ = gateway.request("GET", "/")
    assert (status, headers.get_content_type()) == (200, "text/html")
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert gateway.request("GET", "/page/..%2Fapp.py")[0] == 404
