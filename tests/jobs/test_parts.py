"""Jobs whose input is read in parts, against one walk over it."""

import gzip
import os
import signal
import subprocess
from types import SimpleNamespace

import pytest

from benchmarks.cluster import TOPICWALK, until
from support.large_files import FILES, json_lines, saved
from support.services import TrappedCluster, job_files, rows, undisturbed
from topicwalk.client import JobError


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    settings = {"concurrency": 2, "part_bytes": 6_000, "chunk_documents": 60}
    with TrappedCluster(folder, input_root=folder, **settings) as cluster:
        gateway = cluster.gateway()
        client = gateway.client()
        yield SimpleNamespace(**locals())


def test_a_folder_of_every_kind(site, monkeypatch):
    for name in "a.jsonl", "a.parquet", "cdata.xml", "many.zip", "Posts.xml", "wiki.xml.bz2":
        saved(site.folder / "all", name)
    saved(site.folder / "all", "b.txt", b"The court ruled.")
    monkeypatch.chdir(site.folder)
    job = site.client.submit(source="all")
    assert rows(site.client, job) == undisturbed("all")
    assert "the header is on line 3" in site.client.status(job)["notes"][0]
    left = {"results", job["id"]}
    until(lambda: {path.parent.name for path in job_files(site.folder, job)} == left)


def test_a_fault_fails_the_job_and_names_its_line(site, tmp_path):
    table = FILES["a.csv"][0] + b'"never closed\n' + b"a,1\n" * 9_000
    job = site.client.submit(saved(tmp_path, "a.csv", table))
    with pytest.raises(JobError, match=f"a.csv: line {table.count(10) - 9_000}: a quote is not"):
        site.client.wait(job)
    kept = b"".join(site.client.download(job, partial=True))
    assert kept == undisturbed(saved(tmp_path, "a.csv"))


@pytest.mark.parametrize("hold", [("cut", 4), ("split", "part-4")])
def test_a_cut_or_a_part_is_killed(site, tmp_path, hold):
    path = saved(tmp_path, "a.jsonl.gz")
    with site.cluster.holding(*hold) as reached:
        job = site.client.submit(path)
        until(lambda: site.client.status(job)["counts"]["done"])
        os.kill(reached(), signal.SIGKILL)
    assert rows(site.client, job) == undisturbed(path)


def test_the_next_gateway_goes_on_in_the_middle_of_a_file(site, tmp_path):
    path = saved(tmp_path, "streams.jsonl.bz2")
    with site.cluster.holding("vectorize", 12) as reached:
        job = site.client.submit(path)
        reached()
        progress = site.folder / "store/jobs/local" / job["id"] / "progress.json"
        until(lambda: progress.exists() and b'"cursor":{"part"' in progress.read_bytes())
        site.gateway.kill()
    site.gateway.start()
    assert rows(site.client, job) == undisturbed(path)


def test_classify_with_workers_reads_a_file_and_a_pipe_in_parts(tmp_path):
    data = (json_lines().replace(b'"n":', b'"unused": "%b", "n":' % (b" " * 4_000)) + b"\n") * 6
    expected = undisturbed(path := saved(tmp_path, "a.jsonl", data))
    for inputs, piped in ([path], None), (["-"], gzip.compress(data, 1)):
        command = [*TOPICWALK, "classify", *inputs, "--workers", "2"]
        assert subprocess.run(command, input=piped, capture_output=True).stdout == expected
