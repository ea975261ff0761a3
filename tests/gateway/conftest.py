import json

import pytest

from benchmarks.cluster import Cluster
from support.services import write_corpus


@pytest.fixture(scope="package")
def gateway(tmp_path_factory):
    """Without keys. `gateway.json` gives an answer's status and decoded body."""
    with Cluster(tmp_path_factory.mktemp("gateway"), concurrency=1, chunk_documents=50) as cluster:
        service = cluster.gateway()

        def call(method, path, body=None, headers=None):
            body = json.dumps(body) if isinstance(body, dict | list) else body
            status, answer_headers, content = service.request(method, path, body, headers)
            if status >= 400:
                assert answer_headers["Content-Type"] == "application/problem+json"
            return status, json.loads(content)

        service.json, service.folder = call, cluster.folder
        yield service


@pytest.fixture(scope="package")
def corpus(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("corpus") / "corpus.jsonl", 120)
