"""Keys, origins and limits. The guarded gateway and its pool run under a cap on memory and time."""

import bz2
import json
import resource
from itertools import product

import pytest

from benchmarks.cluster import Cluster
from support.programs import need
from support.services import waiting
from topicwalk.client import GatewayError, JobError
from topicwalk.errors import OptionsError
from topicwalk.files.limits import MAX_DOCUMENT_BYTES
from topicwalk.options import MAX_TOPICS
from topicwalk_services.gateway.access import Access
from topicwalk_services.gateway.answers import MAX_DOCUMENTS
from topicwalk_services.settings import load_settings

ALICE, BOB = "alice-0123456789abcdef", "bob-0123456789abcdef"
AS_ALICE = {"Authorization": f"Bearer {ALICE}"}
UPLOAD, REQUEST = 1 << 20, 6 << 20
MEMORY, CPU_SECONDS = 2 << 30, 60


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    limits = {"max_upload_bytes": UPLOAD, "max_request_bytes": REQUEST}
    with Cluster(tmp_path_factory.mktemp("guarded"), concurrency=1, **limits) as cluster:
        gateway = cluster.gateway(api_keys=f"{ALICE}, {BOB}", log_level="debug")
        gateway.client(ALICE).wait(gateway.client(ALICE).submit(["The kernels are compiled."]))
        for process in gateway.family() if hasattr(resource, "prlimit") else []:
            process.rlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
            process.rlimit(resource.RLIMIT_CPU, (int(sum(process.cpu_times())) + CPU_SECONDS,) * 2)
        yield gateway
        assert '"task crashed"' not in "".join(gateway.log)


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "example.org"])
def test_beyond_loopback_needs_a_key(host):
    with pytest.raises(OptionsError, match="TOPICWALK_API_KEYS"):
        Access(load_settings(host=host))


@pytest.mark.parametrize(
    ("name", "value"),
    [("API_KEYS", "hunter2"), ("BROKER", "amqp://:hunter2@localhost"), ("PORT", "hunter2")],
)
def test_a_bad_setting_is_named_and_not_repeated(monkeypatch, name, value):
    monkeypatch.setenv(f"TOPICWALK_{name}", value)
    with pytest.raises(OptionsError, match=f"TOPICWALK_{name}") as raised:
        load_settings()
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:2"}, 403),
        ({"Host": "example.org", "Origin": "http://example.org"}, 403),
        ({"Host": "localhost.example.org"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_without_keys_other_origins_are_refused(gateway, headers, status):
    assert gateway.request("POST", "/v1/classify", b'{"text": ""}', headers)[0] == status


def test_what_needs_a_key(guarded):
    for path in "/", "/healthz", "/readyz", "/openapi.json":
        assert guarded.request("GET", path)[0] == 200
    for path in "/v1/jobs", "/v1/topics", "/metrics":
        for headers in {}, {"Authorization": f"Bearer {ALICE}x"}, {"Authorization": ALICE}:
            assert guarded.request("GET", path, headers=headers)[0] == 401
        assert guarded.request("GET", path, headers=AS_ALICE | {"Host": "example.org"})[0] == 200


def test_one_key_does_not_see_the_jobs_of_another(guarded):
    alice, bob = guarded.client(ALICE), guarded.client(BOB)
    job = alice.submit(["A private remark"], idempotency_key="same")
    assert list(bob.jobs()) == []
    for call in bob.status, bob.summary, bob.cancel, bob.delete, lambda j: next(bob.download(j)):
        with pytest.raises(GatewayError, match="no job"):
            call(job)
    assert bob.submit(["A private remark"], idempotency_key="same")["id"] != job["id"]
    assert alice.wait(job)["counts"]["done"] == 1
    assert not any(word in "".join(guarded.log) for word in (ALICE, BOB, "private"))


def body(**fields):
    return json.dumps(fields).encode()


LIMITS = {
    "upload": ("/v1/jobs?filename=a.txt", lambda: bytes(UPLOAD + 1), 413),
    "upload of unstated size": ("/v1/jobs?filename=a.txt", lambda: iter([bytes(UPLOAD)] * 2), 413),
    "request": ("/v1/classify", lambda: body(text="a" * REQUEST), 413),
    "request of unstated size": ("/v1/classify", lambda: iter([b" " * REQUEST, b"{}"]), 413),
    "options": ("/v1/classify", lambda: body(text="", topics=[[]] * 1_200_000), 413),
    "documents": (
        "/v1/classify",
        lambda: body(documents=[{"text": "a"}] * (MAX_DOCUMENTS + 1)),
        413,
    ),
    "wide rows": (
        "/v1/classify",
        lambda: body(documents=[{"text": "a"}] * 1_000, categories=1_000),
        413,
    ),
    "topics": ("/v1/classify", lambda: body(text="", topic=["Law"] * (MAX_TOPICS + 1)), 422),
    "nesting": ("/v1/classify", lambda: b'{"text": "", "topics": ' + b"[" * 1_000_000, 422),
    "some nesting": ("/v1/jobs", lambda: b'{"topics": ' + b"[" * 900 + b"]" * 900 + b"}", 422),
}


@pytest.mark.parametrize("limit", LIMITS)
def test_past_a_limit(guarded, limit):
    path, make, status = LIMITS[limit]
    assert guarded.request("POST", path, make(), AS_ALICE)[0] == status


def test_a_compressed_body_is_not_expanded(guarded):
    headers = AS_ALICE | {"Content-Encoding": "gzip"}
    assert guarded.request("POST", "/v1/classify", b"x", headers)[0] == 415


def test_too_large_a_document_is_an_error_row_and_a_bomb_fails_its_job(guarded):
    client, megabyte = guarded.client(ALICE), bz2.compress(b"a" * (1 << 20))
    start, end = bz2.compress(b'{"text": "court"}\n{"text": "'), bz2.compress(b'"}\n')
    large = start + megabyte * ((MAX_DOCUMENT_BYTES >> 20) + 1) + end
    results = list(client.results(client.upload([large], "a.jsonl.bz2", {})))
    assert [row.status for row in results] == ["ok", "error"]
    assert "limit" in results[1].error
    with pytest.raises(JobError, match="expands past the limit"):
        client.wait(client.upload([start + megabyte * 10_000 + end], "a.jsonl.bz2", {}))


def test_xml_entities_are_not_expanded(guarded, tmp_path):
    (tmp_path / "secret.txt").write_text("Albert Einstein")
    entities = (
        f'<!ENTITY a SYSTEM "{(tmp_path / "secret.txt").as_uri()}"><!ENTITY b "Isaac Newton">'
    )
    page = (
        "<page><title>T</title><ns>0</ns><id>1</id><revision><text>&a; &b;</text></revision></page>"
    )
    client = guarded.client(ALICE)
    xml = f"<!DOCTYPE mediawiki [{entities}]><mediawiki>{page}</mediawiki>"
    job = client.upload([xml.encode()], "a.xml", {"explain": True})
    seen = json.dumps(client.status(job, wait=60)).encode() + b"".join(
        client.download(job, partial=True)
    )
    assert b'"finished": null' not in seen
    assert b"Einstein" not in seen and b"Newton" not in seen


def test_waiting_jobs(tmp_path):
    """The broker is there, but no worker, so jobs stay unfinished."""
    with Cluster(tmp_path, max_waiting_jobs=2, annotator="spotlight") as cluster:
        cluster.redis(need("redis-server"))
        client = cluster.gateway().client()
        first, second = client.submit(["a"], idempotency_key="k"), client.submit(["b"])
        assert first["options"]["annotator"] == "spotlight"
        with pytest.raises(GatewayError) as raised:
            client.submit(["c"])
        assert raised.value.status == 429
        assert client.submit(["a"], idempotency_key="k")["id"] == first["id"]
        assert waiting(client, first, "topicwalk worker all")["state"] == "queued"
        with pytest.raises(GatewayError, match="has not finished"):
            next(client.download(first))
        with pytest.raises(TimeoutError):
            client.wait(first, timeout=0)
        client.cancel(second)
        assert client.submit(["c"])["state"] == "queued"


def test_an_answer_is_bounded(gateway):
    """Each row would explain every topic."""
    words = ["".join(letters) + "ology" for letters in product("bcdfg", repeat=3)]
    topics = {f"Topic {n}": {"keywords": words[n % 100 :][:12]} for n in range(500)}
    body = {"topics": {"topics": topics}, "top": 0, "explain": True}
    document = {"text": " ".join(words)}
    status, answer = gateway.json("POST", "/v1/classify", body | {"documents": [document] * 2})
    assert (status, len(answer["results"][1]["topics"])) == (200, 500)
    status, answer = gateway.json("POST", "/v1/classify", body | {"documents": [document] * 2_000})
    assert status == 413
    assert "limit of 64 MiB" in answer["detail"]
