"""What neither works nor dies: uploads, workers, and workers on the wrong store."""

import socket

import pytest

from benchmarks.cluster import until
from support.programs import need
from support.services import TrappedCluster, rows, undisturbed, write_corpus
from topicwalk.client import GatewayError


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("corpus") / "corpus.jsonl", 400)


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    folder = tmp_path_factory.mktemp("local")
    with TrappedCluster(folder, concurrency=1, hung_after=3, max_waiting_jobs=1) as cluster:
        cluster.gateway()
        yield cluster


@pytest.fixture(scope="module")
def spawning(tmp_path_factory):
    """Its worker starts its processes as on macOS."""
    folder = tmp_path_factory.mktemp("spawning")
    with TrappedCluster(folder, {"SIMULATE": "macos"}, hung_after=3) as cluster:
        cluster.redis(need("redis-server"))
        cluster.worker("all")
        cluster.gateway()
        yield cluster


def test_a_stalled_upload_gives_its_slot_back(local):
    gateway = local.services[-1]
    with socket.create_connection(("127.0.0.1", gateway.port), timeout=30) as upload:
        upload.sendall(b"POST /v1/jobs?filename=a.txt HTTP/1.1\r\nHost: localhost\r\n")
        upload.sendall(b"Content-Length: 100\r\n\r\nThe court")
        until(lambda: list(local.folder.glob("store/leases/*")))
        with pytest.raises(GatewayError, match="which is the limit"):
            gateway.client().submit(["Law"])
        assert upload.recv(12) == b"HTTP/1.1 408"
    assert gateway.client().wait(gateway.client().submit(["Law"]))["total"] == 1


@pytest.mark.parametrize("name", ["local", "spawning"])
def test_a_process_that_hangs_is_replaced(request, name, corpus):
    cluster = request.getfixturevalue(name)
    gateway, trap = cluster.services[-1], cluster.folder / "hang-extract"
    trap.touch()
    assert rows(gateway.client(), gateway.client().submit(corpus)) == undisturbed(corpus)
    assert not trap.exists()
    assert any('"task stalled"' in line for line in gateway.log)


def test_a_worker_on_the_wrong_store_leaves_the_tasks_to_others(spawning, corpus):
    gateway = spawning.services[2]
    stray = spawning.worker("all", 2, store=spawning.folder / "other", lost_after=60)
    until(lambda: b'"annotator":3' in gateway.request("GET", "/readyz")[2])
    assert rows(gateway.client(), gateway.client().submit(corpus)) == undisturbed(corpus)
    assert 1 <= sum("check its --store" in line for line in stray.log) <= 2
