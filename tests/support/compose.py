"""Runs what docker-compose.yml describes as plain processes, since the tests have no Docker."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import urllib3

from benchmarks.cluster import free_port

from .programs import need

ROOT = Path(__file__).parents[2]
SECRETS = {"TOPICWALK_API_KEYS": "a-key-only-for-tests", "REDIS_PASSWORD": "only-for-tests"}


def resolve(folder, variables):
    """Compose's own reading of the file, with these variables in .env."""
    lines = "".join(f"{name}={value}\n" for name, value in variables.items())
    (folder / ".env").write_text((ROOT / "deploy" / "env.example").read_text() + lines)
    command = [need("docker-compose"), "-f", ROOT / "docker-compose.yml"]
    command += ["--project-directory", folder, "config", "--format", "json"]
    return subprocess.run(command, capture_output=True, text=True, env={"HOME": str(folder)})


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return found


class Stack(ExitStack):
    """Commands and variables are the file's and the image's. Only addresses and /data are moved.

    The kernels that the checkout has compiled are used, in place of an empty NUMBA_CACHE_DIR.
    """

    def __init__(self, folder, home, **variables):
        super().__init__()
        self.data, self.processes = folder / "data", {}
        self.data.mkdir()
        (self.data / "home").symlink_to(home)
        self._services = json.loads(resolve(folder, SECRETS | variables).stdout)["services"]
        self.ports = {"6379": str(free_port()), "8080": str(free_port())}
        image = (ROOT / "deploy" / "Dockerfile").read_text()
        self._entry = json.loads(re.search("^ENTRYPOINT (.*)", image, re.M)[1])
        self._image = dict(re.findall("^ENV (?!PATH|NUMBA)(.*?)=(.*)", image, re.M))
        self._path = [Path(sys.executable).parent, Path(need("redis-server")).parent, os.defpath]

    def _moved(self, text):
        text = text.replace("@redis:", "@127.0.0.1:").replace("0.0.0.0", "127.0.0.1")
        text = re.sub(r"\b(6379|8080)\b", lambda port: self.ports[port[0]], text)
        return re.sub("^/data", str(self.data), text)

    def _launch(self, name, command, **streams):
        variables = self._image | self._services[name]["environment"]
        environment = {key: self._moved(value) for key, value in variables.items()}
        environment["PATH"] = os.pathsep.join(map(str, self._path))
        command = list(map(self._moved, command))
        return subprocess.Popen(command, env=environment, cwd=self.data, **streams)

    def start(self, name, scale=1):
        command = self._entry * (name != "redis") + self._services[name]["command"]
        for _ in range(scale):
            process = self.enter_context(
                _ending(self._launch(name, command, stdout=subprocess.DEVNULL))
            )
            self.processes.setdefault(name, []).append(process)

    def is_healthy(self, name):
        assert all(process.poll() is None for process in self.processes.get(name, [])), name
        kind, *command = self._services[name]["healthcheck"]["test"]
        command = ["sh", "-c"] * (kind == "CMD-SHELL") + command
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return self._launch(name, command, **quiet).wait() == 0

    def up(self, **scales):
        """Start everything in the order of `depends_on`, and wait until it is healthy."""
        workers = ("annotator", "extractor", "vectorizer")
        for group in (["redis"], ["gateway"], workers):
            for name in group:
                self.start(name, scales.get(name, 1))
            for name in group:
                wait_for(lambda name=name: self.is_healthy(name))

    def run(self, name, *arguments):
        """As `docker compose exec NAME topicwalk ...`; returns what it printed."""
        process = self._launch(name, [*self._entry, *arguments], stdout=subprocess.PIPE, text=True)
        return process.communicate()[0]

    def request(self, method, path, **content):
        url = f"http://127.0.0.1:{self.ports['8080']}{path}"
        headers = {"Authorization": f"Bearer {SECRETS['TOPICWALK_API_KEYS']}"}
        with urllib3.PoolManager() as pool:
            return pool.request(method, url, headers=headers, retries=False, **content)

    def submit(self, texts, **options):
        """Returns the job's path."""
        documents = [{"id": str(row), "text": text} for row, text in enumerate(texts)]
        response = self.request("POST", "/v1/jobs", json={"documents": documents, **options})
        assert response.status == 202, response.data
        return f"/v1/jobs/{response.json()['id']}"

    def finished(self, job):
        def ended():
            found = self.request("GET", f"{job}?wait=30").json()
            return found["finished"] and found

        return wait_for(ended, 1200)


@contextmanager
def _ending(process):
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(30)
        finally:
            process.kill()
