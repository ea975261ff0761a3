"""Jobs that learn give the library's model and rows, whatever dies on the way."""

import os
import signal
import time

import msgspec
import pytest

from benchmarks.cluster import until
from support.lessons import TOPICS, lesson_of, rows_with, write_tickets
from support.programs import need
from support.services import TrappedCluster, is_running, rows
from topicwalk import Classifier
from topicwalk.client import GatewayError, JobError
from topicwalk.documents import read_documents
from topicwalk_services.annotator import learn

pytestmark = pytest.mark.xdist_group("learning")


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    root = tmp_path_factory.mktemp("inputs")
    (root / "both").mkdir()
    write_tickets(root / "both" / "large.jsonl", 400, labelled=30)
    write_tickets(root / "both" / "small.jsonl", 9)
    return root


@pytest.fixture(scope="module")
def tickets(inputs):
    return inputs / "both" / "large.jsonl"


@pytest.fixture(scope="module")
def local(tmp_path_factory, inputs):
    settings = {"concurrency": 1, "input_root": inputs, "part_bytes": 4096}
    with TrappedCluster(tmp_path_factory.mktemp("local"), **settings) as cluster:
        cluster.gateway()
        yield cluster


@pytest.fixture
def client(local):
    return local.services[0].client()


def test_adapting_a_source_in_parts_survives_a_killed_learner(local, client, inputs):
    with local.holding("learn", 0) as reached:
        job = client.submit(source="both", topic=TOPICS, adapt=True, seed=5)
        learner = reached()
        status = client.status(job)
        assert (status["state"], status["learning"], status["kind"]) == (
            "running",
            True,
            "classify",
        )
        os.kill(learner, signal.SIGKILL)
    files = sorted((inputs / "both").iterdir())
    assert rows(client, job) == rows_with(lesson_of(files, 5, topic=TOPICS).model, files)
    assert not client.status(job)["learning"]


def test_learning_on_redis_survives_a_killed_worker_and_gateway(tickets, tmp_path):
    lesson = lesson_of(tickets, label_field="team")
    with TrappedCluster(tmp_path) as cluster:
        cluster.redis(need("redis-server"))
        worker, gateway = cluster.worker("all"), cluster.gateway()
        client = gateway.client()
        with cluster.holding("learn", 0) as reached:
            job = client.submit(tickets, kind="learn", name="desk", label_field="team")
            reached()
            worker.kill()
            gateway.kill()
        with cluster.holding("annotate", 1) as reached:
            worker.start()
            gateway.start()
            reached()
            copy = client.download_model("desk", tmp_path / "copy")
            assert copy.read_bytes() == lesson.model.to_bytes()
            client.delete_model("desk")
            gateway.kill()
        gateway.start()
        assert rows(client, job) == rows_with(lesson.model, tickets)
        assert client.summary(job)["report"] == msgspec.to_builtins(lesson.report)
        assert "desk" not in [model["name"] for model in client.models()]  # It is stored once.


def test_a_tree_of_topics_is_adapted_as_in_python(client, tickets):
    topics = [{"name": "Leisure", "topics": ["Music", "Sports"]}, "Law"]
    texts = [text for documents in read_documents(tickets) for text in documents.texts]
    job = client.submit(texts, topics=topics, depth=1, adapt=True)
    assert list(client.results(job)) == list(Classifier(topics, depth=1).learn(texts).pipe(texts))


def test_examples_alone_are_enough_and_their_labels_are_the_topics(client):
    examples = [("my zorblat broke", "Repairs"), ("a refund for the quillon", ["Billing"])]
    job = client.wait(client.submit(kind="learn", name="few", examples=examples))
    assert (job["kind"], job["total"], job["options"]["name"]) == ("learn", 0, "few")
    expected = Classifier().learn(examples=examples).classify("zorblat")
    assert client.classify("zorblat", model="few") == expected
    header = b"".join(client.download(job, "csv")).decode()
    assert "topic_2" in header and "topic_3" not in header


def test_a_cancelled_job_stops_learning_and_stores_no_model(local, client, inputs):
    write_tickets(inputs / "slow.jsonl", 200_000)
    job = client.submit(source="slow.jsonl", kind="learn", name="never", topic=TOPICS)
    until((local.folder / "reading").exists)
    [learner] = [p for p in local.services[0].family()[1:] if "warm" not in p.cmdline()]
    client.cancel(job)
    until(lambda: not is_running(learner), 10)
    with pytest.raises(GatewayError, match="no model named"):
        client.classify("court", model="never")


def test_what_cannot_be_learned_fails_the_job_and_no_text_needs_no_adapting(client, tickets):
    with pytest.raises(JobError, match="no column 'tag' for --label-field"):
        client.wait(client.submit(tickets, kind="learn", name="never", label_field="tag"))
    [row] = client.results(client.submit([""], adapt=True))
    assert row == Classifier().classify("")


def test_only_work_that_uses_the_processor_gives_signs_of_life(monkeypatch):
    class Watch:
        signs = checks = 0

        def look_out(self):
            self.signs += 1

        def check_wanted(self):
            self.checks += 1

    def compute():
        while busy.signs < 2:
            pass
        return "model"

    busy, idle = Watch(), Watch()
    assert learn._watched(compute, busy) == "model"
    monkeypatch.setattr(time, "process_time", lambda: 0.0)  # Other tests leave threads running.
    learn._watched(lambda: until(lambda: idle.checks), idle)
    assert idle.signs == 0
