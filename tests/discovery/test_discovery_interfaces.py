"""The command, a job and Python find the same topics."""

import json
import subprocess
import sys

import pytest

from benchmarks.cluster import Cluster
from support.corpora import themed, write_themed
from support.services import rows, undisturbed
from topicwalk import Classifier
from topicwalk.client import GatewayError, JobError

pytestmark = pytest.mark.xdist_group("discovery")


@pytest.fixture(scope="module")
def found():
    return Classifier().discover(themed(90)[0], 3, seed=4)


@pytest.fixture(scope="module")
def gateway(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("discovery"), concurrency=1) as cluster:
        yield cluster.gateway()


def run(folder, *arguments):
    command = [sys.executable, "-m", "topicwalk_services.cli", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_the_command(found, tmp_path):
    (tmp_path / "posts.csv").write_text("\n".join(["n;post", *(f"1;{t}" for t in themed(90)[0])]))
    done = run(tmp_path, "discover", "posts.csv", "--count", 3, "--seed", 4, "-o", "topics.yaml")
    assert [topic["name"] for topic in json.loads(done.stdout)["topics"]] == found.topic_names
    assert (tmp_path / "topics.yaml").read_bytes() == found.report.to_yaml()
    assert "must end in .yaml" in run(tmp_path, "discover", "posts.csv", "-o", "posts.csv").stderr


def test_a_job_gives_the_file_and_classifies_with_it(found, gateway, tmp_path):
    corpus, client = write_themed(tmp_path / "posts.jsonl", 90), gateway.client()
    asked = "--kind", "discover", "--count", 3, "--seed", 4, "--url", gateway.url
    job = run(tmp_path, "jobs", "submit", corpus, *asked, "-o", "topics.yaml").stdout.strip()
    assert (tmp_path / "topics.yaml").read_bytes() == found.report.to_yaml()
    assert rows(client, job) == undisturbed([corpus], topics=found.report.content())
    status, summary = client.status(job), client.summary(job)
    assert (status["kind"], status["options"]["count"]) == ("discover", 3)
    sizes = [{t["name"]: t["documents"] for t in s["topics"]} for s in (summary, summary["report"])]
    assert sizes[0] == sizes[1]
    first = {row.id: row.topics[0].name for row in client.results(job)}
    assert [row["topic"] for row in summary["sample"]] == [
        first[r["id"]] for r in summary["sample"]
    ]
    assert len(summary["sample"]) == 24


def test_a_job_says_why_it_found_none(gateway):
    client = gateway.client()
    with pytest.raises(JobError, match="at least 10") as failed:
        client.wait(client.submit(["A violin"], kind="discover"))
    with pytest.raises(GatewayError, match=r"found no topics: .*at least 10"):
        client.download_topics(failed.value.job)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"kind": "discover", "topic": ["Law"]}, "its own topics"),
        ({"kind": "discover", "count": 501}, "from 1 to 500"),
        ({"count": 3}, "belongs to the kind `discover`"),
    ],
)
def test_refusals(gateway, options, complaint):
    with pytest.raises(GatewayError, match=complaint):
        gateway.client().submit(["A violin"], **options)
