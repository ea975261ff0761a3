"""A gateway with its local pool, on a folder."""

import gzip
import json
import os
import resource
import subprocess
import time
from types import SimpleNamespace

import pytest

from benchmarks.cluster import TOPICWALK, until
from support.services import (
    TrappedCluster,
    is_running,
    job_files,
    rows,
    undisturbed,
    waiting,
    write_corpus,
)
from support.stand_ins import Reply, Spotlight
from topicwalk.client import GatewayError, JobError


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    spotlight = Spotlight({"court": "Court", "xqzv": "An article that no pack has"})
    corpus = write_corpus(folder / "corpus.jsonl", 400)
    expected = undisturbed(corpus)
    with (
        spotlight.serving("/rest") as url,
        TrappedCluster(folder, input_root=folder, concurrency=1, spotlight_url=url) as cluster,
    ):
        gateway = cluster.gateway()
        client = gateway.client()
        yield SimpleNamespace(**locals())


def test_an_exception_costs_one_row_and_its_text_is_not_logged(site, tmp_path):
    corpus = write_corpus(
        tmp_path / "corpus.jsonl", 120, marked=dict.fromkeys([0, 99], "RAISEERROR")
    )
    got = rows(site.client, site.client.submit(corpus)).splitlines()
    pairs = zip(got, undisturbed(corpus).splitlines(), strict=True)
    changed = [json.loads(row) for row, usual in pairs if row != usual]
    assert [(row["id"], row["status"]) for row in changed] == [("d0", "error"), ("d99", "error")]
    log = "".join(site.gateway.log)
    assert '"exception":"ValueError"' in log
    assert "RAISEERROR" not in log


def test_a_worker_that_always_crashes_fails_the_job(site):
    (site.folder / "always-raise").touch()
    try:
        with pytest.raises(JobError, match="even on an empty document"):
            site.client.wait(site.client.submit(site.corpus))
    finally:
        (site.folder / "always-raise").unlink()


def test_a_file_that_kills_the_reader_costs_one_row(site):
    (site.folder / "notes").mkdir()
    for name in "a", "killreader", "z":
        (site.folder / "notes" / f"{name}.txt").write_text("The court ruled.")
    results = list(site.client.results(site.client.submit(source="notes")))
    assert [row.status for row in results] == ["ok", "error", "ok"]
    assert "killreader.txt" in results[1].id + results[1].error


def test_a_cut_off_archive_fails_the_job_and_keeps_the_rows_before_the_cut(site, tmp_path):
    corpus = write_corpus(tmp_path / "corpus.jsonl", 400, padding=8_000)
    (tmp_path / "cut.jsonl.gz").write_bytes(gzip.compress(corpus.read_bytes())[:-300])
    job = site.client.submit(tmp_path / "cut.jsonl.gz")
    with pytest.raises(JobError, match=r"cut\.jsonl\.gz"):
        site.client.wait(job)
    with pytest.raises(GatewayError, match="partial=true"):
        list(site.client.download(job))
    kept = b"".join(site.client.download(job, partial=True))
    assert kept and site.expected.startswith(kept)


def test_a_source_that_changes_is_not_mixed_with_its_old_self(site):
    source = write_corpus(site.folder / "changing.jsonl", 400)
    with site.cluster.holding("split", 2) as reached:
        job = site.client.submit(source=source.name)
        splitter = reached()
        write_corpus(source, 300)
        os.kill(splitter, 9)
    with pytest.raises(JobError, match="changed after the job was submitted"):
        site.client.wait(job)


def reads(site):
    return (site.folder / "reading").stat().st_size if (site.folder / "reading").exists() else 0


def test_a_source_that_is_truncated_while_it_is_read_fails_the_job(site):
    source, before = write_corpus(site.folder / "slow.jsonl", 2_000, padding=1_500), reads(site)
    whole_lines = sum(map(len, source.read_bytes().splitlines(keepends=True)[:1_500]))
    job = site.client.submit(source=source.name)
    until(lambda: reads(site) > before + 2)
    os.truncate(source, whole_lines)
    with pytest.raises(JobError, match=r"slow\.jsonl changed after the job was submitted"):
        site.client.wait(job)


def test_deleting_a_job_stops_a_reader_that_finds_no_documents(site):
    (site.folder / "slow.txt").write_bytes(b"\n" * (100 << 20))
    before, job = reads(site), site.client.submit(source="slow.txt", lines=True)
    until(lambda: reads(site) > before + 2)
    site.client.delete(job)

    def is_still():
        count = reads(site)
        time.sleep(0.5)
        return reads(site) == count

    until(is_still, 15)


def test_the_command_spares_its_source_and_shows_notes(site, tmp_path):
    def submit(output):
        command = [*TOPICWALK, "jobs", "submit", "--source", "tables", "-o", output]
        return subprocess.run([*command, "--url", site.gateway.url], capture_output=True, text=True)

    (site.folder / "tables").mkdir()
    (source := site.folder / "tables" / "a.csv").write_text("body\nThe court ruled.\n")
    (tmp_path / "link.csv").symlink_to(source)
    for output in source, tmp_path / "link.csv":
        assert "tables/a.csv is the input" in submit(output).stderr
    assert source.read_text() == "body\nThe court ruled.\n"
    (namesake := tmp_path / "a.csv").touch(0o600)
    assert "the text is taken from the column 'body'" in submit(namesake).stderr
    assert "Law" in namesake.read_text()
    assert namesake.stat().st_mode & 0o777 == 0o600


def test_a_file_that_kills_the_reader_after_some_rows_still_gets_its_row(site):
    (site.folder / "late").mkdir()
    write_corpus(site.folder / "late" / "a.jsonl", 400)
    (site.folder / "late" / "b.txt").write_text("The court ruled.")
    (site.folder / "kill-at-chunk-2").touch()
    try:
        results = list(site.client.results(site.client.submit(source="late")))
    finally:
        (site.folder / "kill-at-chunk-2").unlink()
    assert [row.id for row in results[99:]] == ["d99", "late/a.jsonl", "late/b.txt"]
    assert "crashed a worker" in results[100].error


def test_an_outside_service_delays_a_job_and_costs_no_row(site):
    site.spotlight.outage = Reply(401)
    job = site.client.submit(site.corpus, annotator="spotlight")
    assert waiting(site.client, job, "Spotlight")["counts"]["done"] == 0
    site.spotlight.outage = None
    job = site.client.wait(job)
    assert (job["counts"]["done"], job["counts"]["error"]) == (400, 0)
    assert job["unknown"]["articles"] > 1


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit")
def test_a_disk_that_takes_no_more(site):
    def limit_files(size):
        for process in site.gateway.family():
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    with site.cluster.holding("vectorize", 3) as reached:
        job = site.client.submit(site.corpus)
        reached()
        limit_files(100)
    try:
        waiting(site.client, job, "the store's folder cannot be used")
        assert site.gateway.request("POST", "/v1/jobs?filename=a.txt", bytes(1000))[0] == 503
    finally:
        limit_files(resource.RLIM_INFINITY)
    assert rows(site.client, job) == site.expected


def test_an_upload_that_is_cut_short_leaves_nothing(site):
    def blocks():
        yield bytes(5 << 20)
        until(lambda: list((site.folder / "store").glob("jobs/*/*/input/.*")))
        raise KeyboardInterrupt

    before = [job["id"] for job in site.client.jobs()]
    with pytest.raises(KeyboardInterrupt):
        site.client.upload(blocks(), "a.txt", {})
    until(lambda: sorted(os.listdir(site.folder / "store/jobs/local")) == sorted(before))


@pytest.mark.parametrize("how", ["terminate", "kill"])
def test_a_gateway_ends_with_its_pool_and_the_next_one_finishes_the_job(site, how):
    with site.cluster.holding("vectorize", 3) as reached:
        job = site.client.submit(site.corpus)
        reached()
        family = site.gateway.family()
        getattr(site.gateway.process, how)()
        assert site.gateway.process.wait(60) == (0 if how == "terminate" else -9)
        until(lambda: not any(map(is_running, family)))
    site.gateway.start()
    assert rows(site.client, job) == site.expected
    site.client.delete(job)
    until(lambda: [path.parent.name for path in job_files(site.folder, job)] == ["deleted"])
