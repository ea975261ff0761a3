import io
import json
import subprocess
import sys
import tarfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from support import awkward_wiki as wiki
from support.compose import ROOT, SECRETS, Stack, resolve, wait_for
from support.stand_ins import Reply

MIX = {"annotator": "spotlight", "extractor": "sparql", "vectorizer": "neo4j"}


@pytest.mark.parametrize("secret", SECRETS)
def test_no_secret_has_a_default(tmp_path, secret):
    done = resolve(tmp_path, {name: SECRETS[name] for name in SECRETS if name != secret})
    assert done.returncode and f"set {secret} in .env" in done.stderr


def test_only_the_gateway_is_published_and_every_service_is_watched(tmp_path):
    services = json.loads(resolve(tmp_path, SECRETS | {"COMPOSE_PROFILES": "thesis"}).stdout)
    services = services["services"]
    published = {name: s["ports"][0]["host_ip"] for name, s in services.items() if "ports" in s}
    assert published == {"gateway": "127.0.0.1"}
    assert {name for name, s in services.items() if "healthcheck" not in s} == {"spotlight-model"}
    assert not any("container_name" in service for service in services.values())  # For --scale.
    assert services["neo4j"]["environment"]["NEO4J_AUTH"] == "neo4j/"
    assert "\nUSER 10001\n" in (ROOT / "deploy" / "Dockerfile").read_text()


def test_the_services_run_a_job_on_all_three_back_ends_through_an_outage(
    tmp_path, topicwalk_home, pack, spotlight, oxigraph, neo4j, neo4j_server
):
    variables = neo4j_server.variables | {
        "TOPICWALK_SPOTLIGHT_URL": spotlight.url,
        "TOPICWALK_SPOTLIGHT_RETRY_SECONDS": 0,
        "TOPICWALK_SPARQL_URL": oxigraph,
    }
    options = {"pack": pack.name, "topic": wiki.TOPICS, "method": "paths", "top": 0, **MIX}
    with Stack(tmp_path, topicwalk_home, **variables) as stack:
        stack.up(annotator=2)
        spotlight.outage = Reply(502)
        job = stack.submit([*wiki.TEXTS, "Newcomer Stranger", "POISON"], **options)
        wait_for(lambda: "Spotlight" in (stack.request("GET", job).json()["waiting"] or ""))
        assert stack.request("POST", "/v1/classify", json={"text": "a", **options}).status == 503
        assert stack.request("GET", job).json()["counts"]["done"] == 0
        spotlight.outage = None

        assert stack.finished(job)["unknown"] == {"articles": 1, "categories": 1}
        lines = stack.request("GET", f"{job}/results").data.splitlines()
        report = json.loads(stack.run("gateway", "doctor", "--json", "--pack", pack.name))

    rows = list(map(json.loads, lines))
    found = [{topic["name"]: topic["paths"] for topic in row["topics"]} for row in rows]
    assert found == [*wiki.expected_counts(), {wiki.TOPICS[0]: 1}, {}]
    assert rows[-1]["status"] == "error"
    assert {check["status"] for check in report["checks"]} == {"ok"}, report


def test_the_model_appears_only_when_whole(tmp_path):
    archive, models = tmp_path / "model.tar.gz", tmp_path / "models"
    with tarfile.open(archive, "w:gz") as tar:
        for name in ("en/model.properties", "en/model/tokens.mem"):
            member = tarfile.TarInfo(name)
            member.size = 4
            tar.addfile(member, io.BytesIO(b"data"))
    whole = archive.read_bytes()
    models.mkdir()
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/{archive.name}"
        variables = SECRETS | {"COMPOSE_PROFILES": "spotlight", "SPOTLIGHT_MODEL_URL": url}
        step = json.loads(resolve(tmp_path, variables).stdout)["services"]["spotlight-model"]
        script = step["entrypoint"][1].replace("/usr/local/bin", str(ROOT / "deploy"))
        arguments = [models if word == "/models" else word for word in step["command"]]

        def fetch(content):
            archive.write_bytes(content)
            return subprocess.run([sys.executable, script, *arguments], capture_output=True)

        for broken in (whole[:-4], whole[: len(whole) // 2], b"<html>Moved</html>"):
            assert fetch(broken).stderr.startswith(b"error: ") and not any(models.iterdir())
        assert fetch(whole).returncode == 0
        assert fetch(b"not fetched again").returncode == 0
        server.shutdown()
    assert (models / "en" / "model" / "tokens.mem").read_bytes() == b"data"
