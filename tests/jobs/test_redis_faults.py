"""Real Redis, a real S3 server, and a worker for each stage. Workers share no disk with anybody."""

import json
import os
import signal
import subprocess
import zipfile
from types import SimpleNamespace

import pytest
from redis import Redis

from benchmarks.cluster import STAGES, TOPICWALK, until
from support.articles import wiki_pack
from support.large_files import saved
from support.programs import need
from support.s3 import BUCKET
from support.services import TrappedCluster, is_running, rows, undisturbed, waiting, write_corpus
from support.stand_ins import Spotlight
from topicwalk.client import GatewayError, JobError
from topicwalk_services.jobs.store import open_store

STORE, INPUTS = f"s3://{BUCKET}/faults", f"s3://{BUCKET}/inputs"


@pytest.fixture(scope="module")
def site(s3, tmp_path_factory):
    folder, spotlight = tmp_path_factory.mktemp("site"), Spotlight({"court": "Court"})
    corpus = write_corpus(folder / "corpus.jsonl", 400)
    expected = undisturbed(corpus)
    with (
        spotlight.serving("/rest") as url,
        TrappedCluster(folder, store=STORE, input_root=INPUTS, spotlight_url=url) as cluster,
    ):
        redis = cluster.redis(need("redis-server"))
        workers = {stage: cluster.worker(stage, home=folder / stage) for stage in STAGES}
        gateway = cluster.gateway()
        client = gateway.client()
        yield SimpleNamespace(**locals())


def stored(job):
    return [file.key for file in open_store(STORE).walk("") if job["id"] in file.key]


def has_done(client, job, count):
    until(lambda: client.status(job)["counts"]["done"] == count)


def test_undisturbed(site):
    job = site.client.submit(site.corpus)
    assert rows(site.client, job) == site.expected
    assert len(list((site.folder / "extractor" / "fetched").glob("*/manifest.json"))) == 1
    metrics = site.gateway.request("GET", "/metrics")[2].decode()
    for stage in STAGES:
        assert f'topicwalk_stage_documents_total{{stage="{stage}"}}' in metrics
        assert f'topicwalk_workers{{stage="{stage}"}} 1.0' in metrics
    until(lambda: not any("/input/" in key or "/chunks/" in key for key in stored(job)))


def test_a_source_in_a_bucket(site):
    lines = site.corpus.read_bytes().splitlines(keepends=True)
    for name, part in ("a", lines[:130]), ("b", lines[130:]):
        open_store(INPUTS).put(f"dump/{name}.jsonl", *part)
    assert rows(site.client, site.client.submit(source="dump/*.jsonl")) == site.expected


def test_a_source_in_a_bucket_is_read_in_parts(site, tmp_path, monkeypatch):
    for name in "a.parquet", "wiki.xml.bz2":
        open_store(INPUTS).put(f"large/{name}", saved(tmp_path / "large", name).read_bytes())
    monkeypatch.chdir(tmp_path)
    gateway = site.cluster.gateway(part_bytes=20_000, chunk_documents=500)
    assert rows(gateway.client(), gateway.client().submit(source="large")) == undisturbed("large")
    assert gateway.terminate() == 0


def test_another_kind_of_job(site, tmp_path):
    options = {"kind": "categories", "pack": wiki_pack(tmp_path).name, "top": 1}
    [row] = site.client.results(site.client.submit([{"title": "Stray"}], **options))
    assert row["categories"][0]["name"] == "Birds"


@pytest.mark.parametrize(
    ("stage", "step"),
    [("annotator", "annotate"), ("extractor", "extract"), ("vectorizer", "vectorize")],
)
def test_a_worker_is_killed_and_another_comes(site, stage, step):
    with site.cluster.holding(step, 3) as reached:
        job = site.client.submit(site.corpus)
        reached()
        site.workers[stage].kill()
    assert waiting(site.client, job, f"no {stage} worker is running")["state"] == "running"
    site.workers[stage].start()
    assert rows(site.client, job) == site.expected


def test_a_long_split_blocks_no_small_job_and_resumes_when_killed(site, tmp_path):
    large = write_corpus(tmp_path / "large.jsonl", 400, padding=12_000)
    with zipfile.ZipFile(tmp_path / "large.zip", "w") as archive:
        archive.write(large, large.name)
    with site.cluster.holding("cut", 0) as reached:
        job = site.client.submit(archive.filename)
        splitter = reached()
        assert len(list(site.client.results(site.client.submit(["The court ruled."])))) == 1
        os.kill(splitter, signal.SIGKILL)
    assert rows(site.client, job) == site.expected


def test_a_slow_chunk_is_not_sent_again(site):
    def sent_again():
        return sum('"task ' in line for line in site.gateway.log)

    before = sent_again()
    with site.cluster.holding("extract", 0) as reached:
        job = site.client.submit(site.corpus)
        reached()
        assert site.client.status(job, wait=3)["counts"]["done"] == 0  # Longer than lost_after.
    assert rows(site.client, job) == site.expected
    assert sent_again() == before
    with Redis("127.0.0.1", site.redis.port) as redis:  # Nor were the queues read to find out.
        assert "cmdstat_lrange" not in redis.info("commandstats")


def test_redis_is_lost_with_all_its_data(site):
    with site.cluster.holding("extract", 3) as reached:
        job = site.client.submit(site.corpus)
        reached()
        site.redis.kill()
        waiting(site.client, job, "the broker cannot be used")
        assert site.gateway.request("GET", "/readyz")[0] == 503
        later = site.client.submit(site.corpus)
        site.redis.start()
    assert rows(site.client, job) == rows(site.client, later) == site.expected


def test_the_store_is_out_of_reach_for_a_while(site, s3):
    with site.cluster.holding("extract", 3) as reached:
        job = site.client.submit(site.corpus)
        reached()
        outage = s3.cut()
        outage.__enter__()
    try:
        waiting(site.client, job, "the S3 bucket cannot be used")
        assert site.gateway.request("POST", "/v1/jobs?filename=a.txt", b"text")[0] == 503
        until(lambda: site.gateway.request("GET", "/readyz")[0] == 503)
    finally:
        outage.__exit__(None, None, None)
    assert rows(site.client, job) == site.expected


def test_two_gateways(site):
    """One stalls for long enough to lose its job, and wakes; then the other is killed."""
    other = site.cluster.gateway()
    with site.cluster.holding("vectorize", 6) as reached_later:
        with site.cluster.holding("vectorize", 2) as reached:
            job = other.client().submit(site.corpus)
            reached()
            other.process.send_signal(signal.SIGSTOP)
            until(lambda: any(key.endswith(f"{job['id']}.1") for key in stored(job)))
        other.process.send_signal(signal.SIGCONT)
        reached_later()
        site.gateway.kill()
    site.gateway.start()
    assert rows(other.client(), job) == site.expected
    assert other.terminate() == 0
    assert rows(site.gateway.ready().client(), job) == site.expected


def test_a_document_that_kills_workers_becomes_one_error_row(site, tmp_path):
    corpus = write_corpus(tmp_path / "corpus.jsonl", 60, marked={55: "KILLWORKER"})
    got = rows(site.client, site.client.submit(corpus)).splitlines()
    expected = undisturbed(corpus).splitlines()
    assert got[:55] + got[56:] == expected[:55] + expected[56:]
    assert json.loads(got[55]) == {
        "id": "d55",
        "status": "error",
        "topics": [],
        "error": "this document crashed a worker 3 times, and was left out",
        "language": None,
    }


def test_cancelling_keeps_rows_and_deleting_beats_a_late_worker(site):
    with site.cluster.holding("vectorize", 3) as reached:
        job = site.client.submit(site.corpus)
        reached()
        has_done(site.client, job, 150)
        assert site.client.cancel(job)["state"] == "cancelled"
        kept = b"".join(site.client.download(job, partial=True))
        assert kept.splitlines() == site.expected.splitlines()[:150]
        with pytest.raises(JobError, match="was cancelled"):
            next(site.client.results(job))
        with pytest.raises(GatewayError, match="was cancelled: partial=true gives the 150 rows"):
            next(site.client.download(job))
        command = [*TOPICWALK, "jobs", "results", job["id"], "--url", site.gateway.url]
        run = subprocess.run(command, capture_output=True, text=True)
        assert (run.returncode, run.stdout) == (1, "")
        assert "--partial gives the 150 rows" in run.stderr
        site.client.delete(job)
    assert rows(site.client, site.client.submit(site.corpus)) == site.expected
    until(lambda: all(key.startswith("deleted/") for key in stored(job)))
    assert site.gateway.request("GET", f"/v1/jobs/{job['id']}")[0] == 404


def test_the_window_follows_the_workers(site):
    """A new annotator's three processes and the old one all get a chunk at once."""
    extra = site.cluster.worker("annotator", 3, home=site.folder / "annotator")
    holds = [site.cluster.holding("annotate", chunk) for chunk in range(4)]
    with holds[0] as a, holds[1] as b, holds[2] as c, holds[3] as d:
        job = site.client.submit(site.corpus, annotator="spotlight")
        assert len({reached() for reached in (a, b, c, d)}) == 4
    assert site.client.wait(job)["counts"]["done"] == 400
    family = extra.family()
    assert extra.terminate() == 0
    until(lambda: not any(map(is_running, family)))


def test_logs_are_json_and_hold_no_text_or_secret(site):
    for service in site.gateway, *site.workers.values():
        assert all("event" in json.loads(line) for line in service.log)
        assert not any(word in "".join(service.log) for word in ("KILLWORKER", "test-secret"))
