"""A store as 0.1.0 left it, with two jobs over texts.jsonl, in chunks of five rows.

One job is finished, and rows.jsonl and summary.json are what 0.1.0 answered for it. The other was
killed with four of its six chunks split, and the second of them without rows. To keep the archive
small, the pack's hashes of the characters beyond U+00FF are zeroed. The rest is as it was written.
"""

import json
import tarfile
from pathlib import Path

import pytest

from benchmarks.cluster import Cluster
from support.services import QUICK, rows

HERE = Path(__file__).parent
ROWS = (HERE / "rows.jsonl").read_bytes()


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(HERE / "store.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    with Cluster(folder, concurrency=1, **QUICK) as cluster:
        yield cluster.gateway().client()


def without_scores(lines):
    return [
        row | {"topics": [topic["name"] for topic in row["topics"][:1]], "language": None}
        for row in map(json.loads, lines)
    ]


def test_a_finished_job_opens(client):
    _, job = client.jobs()
    assert (job["state"], job["total"], job["name"]) == ("succeeded", 30, "texts.jsonl")
    assert rows(client, job) == ROWS
    assert b"".join(client.download(job, offset=7, limit=9)) == b"".join(
        ROWS.splitlines(keepends=True)[7:16]
    )
    assert len(b"".join(client.download(job, "csv")).splitlines()) == 31
    summary = json.loads((HERE / "summary.json").read_bytes())
    assert client.summary(job).items() >= summary.items()


def test_a_half_done_job_keeps_its_rows_and_finishes(client):
    job, _ = client.jobs()
    got, released = rows(client, job).splitlines(), ROWS.splitlines()
    assert (got[:5], got[10:20]) == (released[:5], released[10:20])
    assert without_scores(got) == without_scores(released)
    assert client.status(job)["counts"] == {"done": 30, "ok": 18, "no_evidence": 10, "error": 2}
