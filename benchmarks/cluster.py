"""Redis, gateways and workers as real processes on loopback, for benchmarks and tests."""

import http.client
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import psutil

from topicwalk.client import Client

TOPICWALK = [sys.executable, "-m", "topicwalk_services.cli"]
STAGES = ("annotator", "extractor", "vectorizer")


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def until(condition: Callable[[], Any], seconds: float = 60) -> Any:
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{condition} did not come true in {seconds} seconds")
        time.sleep(0.02)
    return value


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Service:
    """A process in a group of its own. It can be started again, on the same port."""

    def __init__(self, name: str, command: list[str], env: dict[str, str], port: int = 0) -> None:
        self.name, self.port, self.url = name, port, f"http://127.0.0.1:{port}"
        self.log: list[str] = []
        self._command, self._env = command, env
        self.start()

    def start(self) -> None:
        self.process = subprocess.Popen(
            self._command,
            env=self._env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            start_new_session=True,
        )
        threading.Thread(target=self._keep_log, args=[self.process.stdout], daemon=True).start()

    def _keep_log(self, lines: Any) -> None:
        with lines:
            for line in lines:
                self.log.append(line)

    def ready(self) -> "Service":
        until(lambda: self.process.poll() is not None or is_listening(self.port))
        if self.process.poll() is not None:
            raise RuntimeError(f"{self.name} has ended:\n{''.join(self.log)}")
        return self

    def client(self, key: str | None = None) -> Client:
        return Client(self.url, key)

    def request(
        self, method: str, path: str, body: Any = None, headers: dict[str, str] | None = None
    ) -> tuple[int, Any, bytes]:
        """The status, headers and body."""
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request(method, path, body, headers or {})
            answer = connection.getresponse()
            return answer.status, answer.headers, answer.read()

    def family(self) -> list[psutil.Process]:
        with suppress(psutil.NoSuchProcess):
            head = psutil.Process(self.process.pid)
            return [head, *head.children(recursive=True)]
        return []

    def kill(self) -> None:
        """As a power cut would."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def terminate(self) -> int:
        self.process.terminate()
        return self.process.wait(60)


class Cluster:
    """Keyword arguments are settings: `lost_after=2` sets TOPICWALK_LOST_AFTER."""

    def __init__(self, folder: Path, env: dict[str, str] | None = None, **settings: Any) -> None:
        self.folder = folder
        self.services: list[Service] = []
        self.env = env or {}
        self.settings = {"store": folder / "store", **settings}

    def __enter__(self) -> "Cluster":
        return self

    def __exit__(self, *_: object) -> None:
        for service in self.services:
            if service.process.returncode is None:
                service.kill()

    def run(self, name: str, command: list[Any], port: int = 0, **settings: Any) -> Service:
        chosen = {f"TOPICWALK_{k.upper()}": str(v) for k, v in (self.settings | settings).items()}
        env = {**os.environ, **self.env, **chosen}
        self.services.append(Service(name, list(map(str, command)), env, port))
        return self.services[-1]

    def redis(self, program: str = "redis-server") -> Service:
        """It keeps nothing on disk, so killing it loses all its data."""
        port = free_port()
        self.settings["broker"] = f"redis://127.0.0.1:{port}/0"
        options = ["--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", self.folder]
        return self.run("redis", [program, *options], port).ready()

    def gateway(self, **settings: Any) -> Service:
        port = free_port()
        return self.run("gateway", [*TOPICWALK, "serve", "--port", port], port, **settings).ready()

    def worker(self, stage: str, concurrency: int = 1, **settings: Any) -> Service:
        command = [*TOPICWALK, "worker", stage, "--concurrency", concurrency]
        return self.run(stage, command, **settings)
