"""Kills a process at random, again and again, during one job, and checks every row."""

import hashlib
import random
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.cluster import STAGES, TOPICWALK, Cluster, Service
from benchmarks.common import TWEET, parser, print_table
from benchmarks.jobs import write_corpus
from benchmarks.splitting import write_dump
from topicwalk.client import Client, Job
from topicwalk.errors import ServiceError


def digest(blocks: Iterable[bytes]) -> tuple[int, str]:
    rows, hashed = 0, hashlib.sha256()
    for block in blocks:
        rows += block.count(b"\n")
        hashed.update(block)
    return rows, hashed.hexdigest()


def done(client: Client, job: Job) -> int:
    with suppress(ServiceError):
        status = client.status(job, wait=0.05)
        assert status["state"] in ("queued", "running", "succeeded"), status
        return status["counts"]["done"]
    time.sleep(0.05)
    return 0


def strike(service: Service, rng: random.Random) -> str:
    """Kill a whole service and start it again, or kill only one of a worker's processes."""
    children = service.family()[1:]
    if children and rng.random() < 0.5:
        with suppress(psutil.NoSuchProcess):
            rng.choice(children).kill()
        return f"a process of the {service.name}"
    service.kill()
    service.start()
    return service.name


def soak(cluster: Cluster, corpus: Path, count: int, kills: int, rng: random.Random) -> Job:
    cluster.redis()
    for stage in STAGES:
        cluster.worker(stage)
    client = cluster.gateway().client()
    job, victims = client.submit(corpus), Counter[str]()
    rows, still_since, longest = 0, time.monotonic(), 0.0
    while rows < count:
        now = done(client, job)
        stall = time.monotonic() - still_since
        assert stall < 600, "the job is stuck"
        if now > rows:
            rows, still_since, longest = now, time.monotonic(), max(longest, stall)
        # Kills are spread over the rows. After a stall the count jumps, so they come in bursts.
        struck = victims.total()
        if struck < kills and count > rows >= 0.7 * count * (struck + 1) / kills:
            time.sleep(rng.random() * 0.3)
            victims[strike(rng.choice(cluster.services), rng)] += 1
            still_since = time.monotonic()
    print_table(["Killed", "Times"], [list(row) for row in sorted(victims.items())])
    print(f"Longest time with neither a kill nor a new row: {longest:.1f} s\n")
    assert victims.total() == kills, "the job ended before the last kill: use more documents"
    return client.wait(job)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--documents", type=int, default=5_000_000)
    arguments.add_argument("--dump", type=int, metavar="COPIES", help="a bzip2 dump instead")
    arguments.add_argument("--kills", type=int, default=50)
    arguments.add_argument("--seed", type=int, default=1)
    chosen = arguments.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "wiki.xml.bz2" if chosen.dump else "corpus.jsonl")
        if chosen.dump:
            write_dump(corpus, chosen.data, chosen.dump)
        else:
            write_corpus(corpus, chosen.data, TWEET, chosen.documents)
        with subprocess.Popen([*TOPICWALK, "classify", corpus], stdout=subprocess.PIPE) as run:
            expected = digest(iter(lambda: run.stdout.read(1 << 20), b""))
        count, size = expected[0], corpus.stat().st_size
        assert chosen.dump or count == chosen.documents
        # Small chunks and parts, so that each kill meets some of them under way.
        sizes = {"chunk_documents": max(1, count // chosen.kills // 20)}
        sizes["part_bytes"] = size // chosen.kills // (4 if chosen.dump else 16)
        with Cluster(Path(folder), **sizes) as cluster:
            job = soak(cluster, corpus, count, chosen.kills, random.Random(chosen.seed))
            got = digest(cluster.services[-1].client().download(job))
    print_table(["Run", "Rows", "SHA-256"], [["the job", *got], ["`classify`", *expected]])
    assert got == expected, "the job's rows differ from those of `classify`"


if __name__ == "__main__":
    main()
