"""A real S3 server (SeaweedFS) on loopback, behind a relay that a test can cut."""

import json
import re
import socket
import threading
from contextlib import contextmanager, suppress

import pytest

from benchmarks.cluster import Cluster, free_port, until
from support.programs import missing, need

KEY, SECRET, BUCKET = "test-key", "test-secret", "bucket"
CUT_HERE = b"<the relay ends the connection here>"


class Relay:
    """Passes connections on to a port while `up`, and drops them otherwise."""

    def __init__(self, target):
        self._target, self._up, self._sockets = target, True, set()
        self.faults = []  # The next requests that start with these bytes are answered with 500.
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                near = self._listener.accept()[0]
                if not self._up:
                    near.close()
                    continue
                far = socket.create_connection(("127.0.0.1", self._target))
                for ends in (near, far), (far, near):
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    self._sockets.add(ends[0])
                    threading.Thread(target=self._pass, args=ends, daemon=True).start()

    def _pass(self, source, sink):
        with source, suppress(OSError):
            try:
                while data := source.recv(1 << 18):
                    if self.faults and data.startswith(self.faults[0]):
                        self.faults.pop(0)
                        return self._refuse(source, data)
                    if CUT_HERE in data:
                        sink.sendall(data.partition(CUT_HERE)[0])
                        break
                    sink.sendall(data)
            finally:
                self._sockets.discard(source)
                sink.shutdown(socket.SHUT_RDWR)

    def _refuse(self, client, data):
        head, _, body = data.partition(b"\r\n\r\n")
        if b"100-continue" in head:
            client.sendall(b"HTTP/1.1 100 Continue\r\n\r\n")
        length = re.search(rb"(?i)content-length: (\d+)", head)
        left = int(length[1]) - len(body) if length else 0
        while left > 0:
            left -= len(client.recv(left)) or left
        error = b"<Error><Code>InternalError</Code><Message>Try again.</Message></Error>"
        head = b"HTTP/1.1 500 Error\r\nConnection: close\r\nContent-Length: %d\r\n\r\n"
        client.sendall(head % len(error) + error)

    @contextmanager
    def cut(self):
        self._up = False
        for end in list(self._sockets):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
        try:
            yield
        finally:
            self._up = True

    def close(self):
        self._listener.close()


@contextmanager
def s3_server(folder):
    """Yields the relay. Meanwhile the AWS_* variables lead clients there, and nowhere else."""
    try:
        import s3fs
    except ImportError:
        missing("s3fs")
    identity = {"name": "tests", "credentials": [{"accessKey": KEY, "secretKey": SECRET}]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity | {"actions": ["Admin"]}]}))
    names = [
        f"{part}.port{grpc}"
        for part in ("master", "volume", "filer", "s3")
        for grpc in ("", ".grpc")
    ]
    ports = {name: free_port() for name in names}
    flags = {"dir": folder, "ip": "127.0.0.1", "ip.bind": "127.0.0.1", "s3.ip.bind": "127.0.0.1"}
    flags |= {"master.telemetry": "false", "s3": "true", "s3.config": folder / "s3.json"}
    flags |= {"s3.port.iceberg": 0, "master.volumeSizeLimitMB": 256, "volume.max": 100, **ports}
    flags |= {"volume.minFreeSpacePercent": 0, "master.raftHashicorp": "true"}
    flags |= {"master.electionTimeout": "200ms", "master.heartbeatInterval": "100ms"}
    flags |= {"filer.localSocket": folder / "f.sock", "s3.localSocket": folder / "s.sock"}
    command = [
        need("weed"),
        "-logtostderr=true",
        "server",
        *(f"-{name}={value}" for name, value in flags.items()),
    ]
    with Cluster(folder) as cluster:
        cluster.run("weed", command, ports["s3.port"]).ready()
        relay = Relay(ports["s3.port"])
        endpoint = f"http://127.0.0.1:{relay.port}"
        env = {
            "AWS_ACCESS_KEY_ID": KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET,
            "AWS_ENDPOINT_URL": endpoint,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        with pytest.MonkeyPatch.context() as patch:
            for name, value in env.items():
                patch.setenv(name, value)
            until(lambda: _takes_writes(s3fs.S3FileSystem()))
            yield relay
        relay.close()


def _takes_writes(files):
    with suppress(OSError):
        files.mkdir(BUCKET)
    with suppress(OSError):
        files.pipe_file(f"{BUCKET}/probe", b"x")
        return True
    return False
