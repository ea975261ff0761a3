"""Learned models on gateways: whose they are, and what is refused."""

import json
import os
import subprocess

import msgspec
import pytest

from benchmarks.cluster import TOPICWALK
from support.lessons import TOPICS, lesson_of, rows_with, write_tickets
from support.services import TrappedCluster, rows
from topicwalk import Classifier
from topicwalk.client import GatewayError

pytestmark = pytest.mark.xdist_group("models")
ANNA, BORIS, TEXT = "a" * 16, "b" * 16, "the zorblat and the guitar"


@pytest.fixture(scope="module")
def tickets(tmp_path_factory):
    return write_tickets(tmp_path_factory.mktemp("tickets") / "tickets.jsonl", 150, labelled=30)


@pytest.fixture(scope="module")
def first(tickets):
    return lesson_of(tickets, label_field="team").model


@pytest.fixture(scope="module")
def second(tickets):
    return lesson_of(tickets, topic=["Health", *TOPICS]).model


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    settings = {"api_keys": f"{ANNA},{BORIS}", "max_models": 2, "max_model_bytes": 1 << 20}
    with TrappedCluster(tmp_path_factory.mktemp("keys"), concurrency=1, **settings) as cluster:
        cluster.gateway()
        yield cluster


@pytest.fixture
def anna(cluster):
    yield (client := cluster.services[0].client(ANNA))
    for model in client.models():
        client.delete_model(model["name"])


def refusal(action, *arguments, **options):
    with pytest.raises(GatewayError) as caught:
        action(*arguments, **options)
    return caught.value.status, str(caught.value)


def test_an_uploaded_model_answers_as_in_python_and_comes_back_whole(anna, first, tmp_path):
    described = anna.upload_model(first.save(tmp_path / "desk.topics"))
    assert described == {"name": "desk", "bytes": len(first.to_bytes())} | first.summary()
    assert anna.models() == [described]
    expected = Classifier(model=first, explain=True).classify(TEXT)
    assert anna.classify(TEXT, model="desk", explain=True) == expected
    assert anna.download_model("desk", tmp_path / "copy").read_bytes() == first.to_bytes()


def test_another_key_can_neither_see_nor_use_a_model(cluster, anna, first, second, tmp_path):
    boris = cluster.services[0].client(BORIS)
    anna.upload_model(first.save(tmp_path / "desk.topics"))
    hers = anna.classify(TEXT, model="desk")  # Its engine is now cached.
    assert boris.models() == []
    assert refusal(boris.classify, TEXT, model="desk")[0] == 422
    assert refusal(boris.submit, [TEXT], model="desk")[0] == 422
    assert refusal(boris.download_model, "desk", tmp_path / "copy")[0] == 404
    assert refusal(boris.delete_model, "desk")[0] == 404
    boris.upload_model(second.save(tmp_path / "his.topics"), "desk")
    assert boris.classify(TEXT, model="desk") == Classifier(model=second).classify(TEXT) != hers
    boris.delete_model("desk")
    assert anna.classify(TEXT, model="desk") == hers


def test_a_job_keeps_its_model_and_every_gateway_sees_a_new_one(
    cluster, anna, tickets, first, second, tmp_path
):
    other = cluster.gateway()
    anna.upload_model(first.save(tmp_path / "desk.topics"))
    there = other.client(ANNA)
    assert there.classify(TEXT, model="desk") == Classifier(model=first).classify(TEXT)
    with cluster.holding("split", 0) as reached:
        job = anna.submit(tickets, model="desk")
        reached()
        anna.upload_model(second.save(tmp_path / "desk.topics"))
        assert there.classify(TEXT, model="desk") == Classifier(model=second).classify(TEXT)
        anna.delete_model("desk")
        assert refusal(there.classify, TEXT, model="desk")[0] == 422
    assert rows(anna, job) == rows_with(first, tickets)
    other.terminate()


def test_a_request_reaches_no_file(anna, gateway, first, tmp_path):
    path = first.save(tmp_path / "desk.topics")
    for client in anna, gateway.client():
        for model in str(path), "../desk", "", 7, ["desk"], "語" * 100:
            assert "never by a path" in refusal(client.classify, TEXT, model=model)[1]
        assert "never by a path" in refusal(client.submit, [TEXT], model=str(path))[1]


def test_only_a_gateway_without_keys_sees_its_home(anna, gateway, first, second, tmp_path):
    client, path = gateway.client(), first.save("at-home")
    try:
        assert "at-home" in [model["name"] for model in client.models()]
        assert anna.models() == []
        assert refusal(anna.classify, TEXT, model="at-home")[0] == 422
        for model in first, second:
            model.save("at-home")
            assert client.classify(TEXT, model="at-home") == Classifier(model=model).classify(TEXT)
        assert refusal(client.upload_model, first.save(tmp_path / "at-home.topics"))[0] == 409
        assert refusal(client.submit, [TEXT], kind="learn", name="at-home")[0] == 409
        assert refusal(client.delete_model, "at-home")[0] == 409
        assert path.read_bytes() == second.to_bytes()
    finally:
        path.unlink()


def test_a_bad_upload_is_refused_and_replaces_nothing(cluster, anna, first, tmp_path):
    anna.upload_model(first.save(tmp_path / "desk.topics"))
    good = first.to_bytes()

    def changed(**fields):
        model = msgspec.structs.replace(first)
        for name, value in fields.items():
            setattr(model, name, value)
        return model.to_bytes()

    for body, status, words in [
        (b"", 422, "not a model"),
        (b"id,text\n1,court\n", 422, "not a model"),
        (good[:-1], 422, "cut off or damaged"),
        (good.replace(b"model 1\n", b"model 9\n", 1), 422, "another version"),
        (changed(weights=first.weights[1:]), 422, "do not fit"),
        (changed(pack="elsewhere"), 422, "no pack named"),
        (changed(topic=["Health"]), 422, "other topics"),
        (changed(topics=str(tmp_path / "topics.yaml")), 422, "no topic set"),
        (changed(topics=7), 422, "topics"),
        (b" " * ((1 << 20) + 1), 413, "MAX_MODEL_BYTES"),
    ]:
        headers = {"Authorization": f"Bearer {ANNA}"}
        answer = cluster.services[0].request("PUT", "/v1/models/desk", body, headers)
        assert answer[0] == status and words in json.loads(answer[2])["detail"], answer[2]
    assert anna.download_model("desk", tmp_path / "copy").read_bytes() == good


def test_a_key_has_only_so_many_models(anna, first, tmp_path):
    path = first.save(tmp_path / "desk.topics")
    for name in "one", "two", "two":
        anna.upload_model(path, name)
    assert refusal(anna.upload_model, path, "three")[0] == 409
    assert refusal(anna.submit, [TEXT], kind="learn", name="three")[0] == 409


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"kind": "learn"}, "needs a name"),
        ({"kind": "learn", "name": "a/b"}, "never by a path"),
        ({"kind": "learn", "name": "m", "examples": [{"text": "court"}]}, '"label"'),
        ({"adapt": True, "label_field": "team"}, "belongs to the kind `learn`"),
        ({"adapt": True, "model": "desk"}, "not a model"),
        ({"adapt": True, "method": "paths"}, "'weighted'"),
        ({"adapt": True, "kind": "categories"}, "belongs to the kind `classify`"),
        ({"seed": 3}, "belongs to adapt"),
    ],
)
def test_options_that_cannot_be_followed_are_refused(anna, options, words):
    status, detail = refusal(anna.submit, [TEXT], **options)
    assert status == 422 and words in detail


def test_the_commands(anna, tickets, first, tmp_path):
    def jobs(*arguments):
        environment = os.environ | {"TOPICWALK_URL": anna.url, "TOPICWALK_API_KEY": ANNA}
        command = [*TOPICWALK, "jobs", *map(str, arguments)]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    examples, corpus, output = (tmp_path / f"{n}.jsonl" for n in ("examples", "corpus", "rows"))
    lines = tickets.read_text().splitlines(keepends=True)
    examples.write_text("".join(lines[:30]))
    corpus.write_text("".join(lines[30:]))
    learning = "--kind", "learn", "--name", "desk", "--examples", examples, "--label-field", "team"
    job_id = jobs("submit", corpus, *learning, "--wait").strip()
    assert json.loads(jobs("summary", job_id))["report"]["examples_seen"] == 30
    jobs("models", "download", "desk", "-o", tmp_path / "copy.topics")
    assert (tmp_path / "copy.topics").read_bytes() == first.to_bytes()
    jobs("models", "upload", tmp_path / "copy.topics")
    jobs("models", "delete", "desk")
    assert json.loads(jobs("models", "list"))["name"] == "copy"
    jobs("submit", tickets, "--model", "copy", "-o", output)
    assert output.read_bytes() == rows_with(first, tickets)
    adapting = tickets, "--topic", "Law", "--topic", "Music", "--adapt", "--seed", "3"
    jobs("submit", *adapting, "-o", output)
    assert output.read_bytes() == subprocess.check_output([*TOPICWALK, "classify", *adapting])
