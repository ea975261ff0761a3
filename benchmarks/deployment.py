"""Measure the services of docker-compose.yml: what a job costs each, and how annotators scale."""

import json
import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from redis import Redis

from benchmarks.common import POST, parser, print_table, texts
from tests.support.compose import SECRETS, Stack
from tests.support.stand_ins import Spotlight
from topicwalk.home import home
from topicwalk.pack import open_pack

QUIET = {"TOPICWALK_LOG_LEVEL": "error"}
SPOTLIGHT_DELAY = 0.1
SLOW_DOCUMENTS = 2_048


def seconds_for(stack, submit):
    started = time.perf_counter()
    job = stack.finished(submit())
    assert job["state"] == "succeeded" and not job["counts"]["error"], job
    return time.perf_counter() - started


def scaling(scratch):
    corpus = [f"Letter {number} from Berlin" for number in range(SLOW_DOCUMENTS)]
    times = {}
    with Spotlight({"Berlin": "Berlin"}, delay=SPOTLIGHT_DELAY).serving("/rest") as url:
        for workers in (1, 4):
            folder = Path(tempfile.mkdtemp(dir=scratch))
            with Stack(folder, home(), TOPICWALK_SPOTLIGHT_URL=url, **QUIET) as stack:
                stack.up(annotator=workers)
                for some in (corpus[: 128 * workers], corpus):  # The first warms every worker up.
                    submit = lambda: stack.submit(some, annotator="spotlight")  # noqa: B023, E731
                    times[workers] = seconds_for(stack, submit)
    rows = [[count, f"{took:.1f}", f"{times[1] / took:.2f}"] for count, took in times.items()]
    print_table(["Annotator workers", "Seconds", "Times faster"], rows)


def family(process):
    parent = psutil.Process(process.pid)
    return [parent, *parent.children(recursive=True)]


def cpu_of(stack):
    times = {
        name: [member.cpu_times() for member in family(process)]
        for name, (process,) in stack.processes.items()
    }
    return {name: sum(sum(own[:4]) for own in times[name]) for name in times}


def bytes_in(folder):
    total = 0
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):
            total += path.stat().st_size
    return total


def costs(scratch, data, count):
    """Per million documents of 1 kB, with the default pack, method and topics."""
    path, millions = scratch / "posts.jsonl", count / 1e6
    with path.open("w") as file:
        file.writelines(json.dumps({"text": text}) + "\n" for text in texts(data, POST, count))
    with Stack(scratch, home(), **QUIET) as stack, path.open("rb") as file:
        stack.up()
        stack.finished(stack.submit(texts(data, POST, 1_000)))
        redis = Redis("127.0.0.1", int(stack.ports["6379"]), password=SECRETS["REDIS_PASSWORD"])
        before, stored, fullest = cpu_of(stack), bytes_in(stack.data / "store"), 0
        redis.config_resetstat()
        started = time.perf_counter()
        job = stack.request("POST", f"/v1/jobs?filename={path.name}", body=file, timeout=600).json()
        while not job["finished"]:
            fullest = max(fullest, bytes_in(stack.data / "store"))
            job = stack.request("GET", f"/v1/jobs/{job['id']}?wait=1").json()
        seconds, after, facts = time.perf_counter() - started, cpu_of(stack), redis.info()
        assert job["counts"]["done"] == count, job
        memory = {
            name: sum(member.memory_full_info().pss for member in family(process)) >> 20
            for name, (process,) in stack.processes.items()
        }
        left = bytes_in(stack.data / "store")
    print(f"{count:,} documents in {seconds:.1f} s: {count / seconds:,.0f} a second.\n")
    rows = [[n, f"{(after[n] - before[n]) / millions:.2f}", memory.get(n, "")] for n in after]
    print_table(["Service", "CPU seconds a million documents", "MiB in use"], rows)
    sizes = {
        "Input": path.stat().st_size,
        "Store, at its fullest": fullest - stored,
        "Store, after the job": left - stored,
        "Through Redis, in and out": facts["total_net_input_bytes"]
        + facts["total_net_output_bytes"],
    }
    print_table(
        ["", "Bytes a document"], [[n, f"{size / count:,.0f}"] for n, size in sizes.items()]
    )
    print(f"Redis held at most {facts['used_memory_peak'] >> 20} MiB.")


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--only", choices=["scaling", "costs"])
    arguments.add_argument("--documents", type=int, default=1_000_000)
    given = arguments.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TOPICWALK_HOME"] = str(Path(scratch, "home"))
        open_pack()
        if given.only != "costs":
            scaling(scratch)
        if given.only != "scaling":
            costs(Path(scratch), given.data, given.documents)


if __name__ == "__main__":
    main()
