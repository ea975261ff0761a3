"""A real Redis with a certificate of its own making."""

import subprocess

import pytest
from kombu.exceptions import OperationalError
from redis import RedisError

from benchmarks.cluster import Cluster, free_port
from support.programs import need
from topicwalk_services.jobs import celery_app


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Its port and its certificate, which names 127.0.0.1 alone."""
    folder, port = tmp_path_factory.mktemp("tls"), free_port()
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    making = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    command = [need("openssl"), *making.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    options = ["--bind", "127.0.0.1", "--port", 0, "--tls-port", port, "--tls-auth-clients", "no"]
    options += ["--tls-cert-file", certificate, "--tls-key-file", key, "--dir", folder]
    with Cluster(folder) as cluster:
        cluster.run("redis", [need("redis-server"), *options], port).ready()
        yield port, certificate


def through_celery(url):
    with celery_app.make_app(url).connection_for_write() as connection:
        return connection.ensure_connection(max_retries=0).default_channel.client.ping()


def directly(url):
    with celery_app.connect(url) as redis:
        return redis.ping()


@pytest.mark.parametrize("ping", [through_celery, directly])
def test_certificate_and_host_name_are_checked(server, ping):
    port, certificate = server
    for address in f"127.0.0.1:{port}/0", f"localhost:{port}/0?ssl_ca_certs={certificate}":
        with pytest.raises((OperationalError, RedisError), match="certificate verify failed"):
            ping(f"rediss://{address}")
    assert ping(f"rediss://127.0.0.1:{port}/0?ssl_ca_certs={certificate}")
    assert ping(f"rediss://127.0.0.1:{port}/0?ssl_cert_reqs=none")
