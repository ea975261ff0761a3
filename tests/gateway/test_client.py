"""The Python client, and `topicwalk jobs` on top of it."""

import io
import json
import subprocess

import pandas
import pytest

from benchmarks.cluster import TOPICWALK, free_port
from support.services import undisturbed
from topicwalk import Classifier, Client
from topicwalk.client import GatewayError
from topicwalk.errors import InputError, ServiceError


def test_texts_stream_in_and_results_stream_out(gateway):
    texts = ["The court ruled.", "", "A guitar \ud83d solo"] * 40
    client = gateway.client()
    assert list(client.results(client.submit(iter(texts)))) == list(Classifier().pipe(texts))


def test_no_texts_give_no_rows(gateway):
    client = gateway.client()
    assert list(client.results(client.submit([]))) == []


@pytest.mark.parametrize(
    "given",
    [{"id": "1", "text": "Law"}, b"Law", io.StringIO("text\nLaw"), pandas.DataFrame({"text": []})],
)
def test_what_does_not_iterate_as_documents_is_refused(gateway, given):
    with pytest.raises(InputError, match="a list of texts"):
        gateway.client().submit(given)
    with pytest.raises(InputError, match="one text"):
        gateway.client().classify(given)


def test_a_topics_file_too_long_for_a_url(gateway, corpus, tmp_path):
    topics = {
        "Law": {"keywords": [f"keyword{n}" for n in range(1000)]},
        "Music": {"categories": ["Music"]},
    }
    (tmp_path / "topics.json").write_text(json.dumps({"topics": topics}))
    job = gateway.client().wait(gateway.client().submit(corpus, topics=tmp_path / "topics.json"))
    expected = undisturbed(corpus, topics={"topics": topics})
    assert b"".join(gateway.client().download(job)) == expected


def test_a_refusal_arrives_even_in_the_middle_of_an_upload(gateway):
    with pytest.raises(GatewayError, match="Chemestry"):
        gateway.client().upload([bytes(1 << 20)] * 30, "a.txt", {"topic": ["Chemestry"]})


def test_errors_name_their_remedy(gateway, tmp_path):
    with pytest.raises(InputError, match="zip a folder"):
        gateway.client().submit(tmp_path)
    with pytest.raises(ServiceError, match="topicwalk serve"):
        Client(f"http://127.0.0.1:{free_port()}", patience=0).wait("id")


def test_the_command(gateway, corpus, tmp_path):
    def jobs(*arguments, code=0, stdin=None):
        command = [*TOPICWALK, "jobs", *map(str, arguments), "--url", gateway.url]
        run = subprocess.run(command, capture_output=True, text=True, stdin=stdin)
        assert run.returncode == code, run.stderr
        return run.stderr if code else run.stdout

    job_id = jobs("submit", corpus, "--top", 1, "-o", tmp_path / "rows.jsonl").strip()
    assert (tmp_path / "rows.jsonl").read_bytes() == undisturbed(corpus, top=1)
    assert json.loads(jobs("results", job_id, "--offset", 119))["id"] == "d119"
    assert json.loads(jobs("list", "--limit", 1))["id"] == job_id
    assert json.loads(jobs("cancel", job_id))["state"] == "succeeded"
    assert "is the input" in jobs("submit", corpus, "-o", corpus, code=1)
    with corpus.open() as stdin:
        assert "is the input" in jobs("submit", "-", "-o", corpus, code=1, stdin=stdin)
    jobs("delete", job_id)
    assert "no job" in jobs("status", job_id, code=1)
