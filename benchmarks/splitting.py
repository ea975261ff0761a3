"""What more workers do for one input: two cores against one, and the serial share."""

import bz2
import csv
import gzip
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow.json
import pyarrow.parquet
from redis import Redis

from benchmarks.cluster import STAGES, TOPICWALK
from benchmarks.common import POST, TWEET, cpu_seconds, parser, print_table
from benchmarks.jobs import cpu_of, deployment, write_corpus
from topicwalk.documents import ReadOptions, list_sources
from topicwalk.documents.splitting import PART_BYTES, find_ranges

PAGES_IN_A_STREAM = 100  # As in Wikimedia's multistream dumps.


def write_dump(path: Path, data: Path, copies: int) -> None:
    """Real English articles, copied under new titles and ids."""
    english = bz2.decompress((data / "dumps/xml/enwiki-2014-cut-short.xml.bz2").read_bytes())
    pages = re.findall(rb"<page>.*?</page>\n", english, re.DOTALL)
    pack = bz2.compress if path.suffix == ".bz2" else bytes
    with path.open("wb") as file:
        file.write(pack(english[: english.index(b"<page>")]))
        for copy in range(1, copies + 1):
            for start in range(0, len(pages), PAGES_IN_A_STREAM):
                stream = b"".join(pages[start : start + PAGES_IN_A_STREAM])
                stream = stream.replace(b"</title>", b" %d</title>" % copy)
                file.write(pack(stream.replace(b"</id>", b"%03d</id>" % copy)))
        file.write(pack(b"</mediawiki>\n"))


def _write_posts(path: Path, data: Path, copies: int) -> None:
    posts = (gzip.decompress(file.read_bytes()) for file in sorted(data.glob("corpora/*.gz")))
    rows = b"".join(re.findall(rb"  <row .*\n", b"".join(posts)))
    with path.open("wb") as file:
        file.writelines([b"<posts>\n", *[rows] * copies, b"</posts>\n"])


def _write_table(path: Path, corpus: Path) -> None:
    with corpus.open() as lines, path.open("w", newline="") as file:
        csv.writer(file).writerow(["id", "text"])
        csv.writer(file).writerows(json.loads(line).values() for line in lines)


def _write_gzip(path: Path, plain: Path) -> None:
    with plain.open("rb") as source, gzip.open(path, "wb", 1) as file:
        shutil.copyfileobj(source, file)


def made(folder: Path, data: Path, name: str) -> Path:
    """Each takes a job ten CPU seconds or more."""
    path = folder / name
    corpus = lambda: made(folder, data, "posts.jsonl")  # noqa: E731
    makers = {
        "wiki.xml.bz2": lambda: write_dump(path, data, 40),
        "wiki.xml": lambda: write_dump(path, data, 60),
        "Posts.xml": lambda: _write_posts(path, data, 60),
        "posts.jsonl": lambda: write_corpus(path, data, POST, 400_000),
        "tweets.jsonl": lambda: write_corpus(path, data, TWEET, 1_500_000),
        "posts.parquet": lambda: pyarrow.parquet.write_table(
            pyarrow.json.read_json(corpus()), path, row_group_size=10_000
        ),
        "posts.csv": lambda: _write_table(path, corpus()),
        "posts.jsonl.gz": lambda: _write_gzip(path, corpus()),
        "warm.xml.bz2": lambda: write_dump(path, data, 5),
    }
    if not path.exists():
        makers[name]()
    return path


@contextmanager
def on_cores(count: int) -> Iterator[None]:
    """For this process and those that it starts."""
    every = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(every)[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, every)


def _job_seconds(folder: Path, dump: Path, warm: Path, cores: int, with_redis: bool) -> float:
    stages = ("all",) * with_redis
    with deployment(folder, stages, cores, input_root=folder, concurrency=cores) as cluster:
        client = cluster.services[-1].client()
        client.wait(client.submit(source=warm.name))
        started = time.monotonic()
        client.wait(client.submit(source=dump.name))
        return time.monotonic() - started


def _classify_seconds(dump: Path, cores: int) -> float:
    started = time.monotonic()
    command = [*TOPICWALK, "classify", str(dump), "--workers", str(cores)]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.monotonic() - started


def cores(folder: Path, data: Path, _: list[str]) -> None:
    dump, warm = made(folder, data, "wiki.xml.bz2"), made(folder, data, "warm.xml.bz2")
    _classify_seconds(warm, 2)
    runs = {
        "`classify --workers N`": lambda count: _classify_seconds(dump, count),
        "A job in the local pool": lambda count: _job_seconds(folder, dump, warm, count, False),
        "A job through Redis": lambda count: _job_seconds(folder, dump, warm, count, True),
    }
    table = []
    for name, run in runs.items():
        seconds = []
        for count in 1, 2:
            with on_cores(count):
                seconds.append(run(count))
        table.append([name, *(f"{s:.1f}" for s in seconds), f"{seconds[0] / seconds[1]:.2f}"])
    print_table(["Run", "One core, seconds", "Two cores", "Ratio"], table)


def shares(folder: Path, data: Path, names: list[str]) -> None:
    """The serial split is a look at the file's start and, for a stream, a process of its own."""
    paths, table = [made(folder, data, name.removeprefix("upload:")) for name in names], []
    with deployment(folder, STAGES, input_root=folder) as cluster:
        redis, annotator, *_, gateway = cluster.services
        client, counters = gateway.client(), Redis("127.0.0.1", redis.port)
        client.wait(client.submit(made(folder, data, "warm.xml.bz2")))

        def spent() -> list[float]:
            streams = sum(sum(process.cpu_times()[2:4]) for process in annotator.family())
            return [sum(map(cpu_of, cluster.services[1:])), cpu_of(gateway), streams, cpu_of(redis)]

        for name, path in zip(names, paths, strict=True):
            size, before = path.stat().st_size, spent()
            counters.config_resetstat()
            job = client.submit(path) if ":" in name else client.submit(source=name)
            count = client.wait(job)["total"]
            time.sleep(0.3)
            total, own, split, broker = (a - b for a, b in zip(spent(), before, strict=True))
            traffic = sum(counters.info()[f"total_net_{way}put_bytes"] for way in ("in", "out"))
            client.delete(job)
            how = list_sources(path)[0], size, True, ReadOptions(), PART_BYTES, print
            split += cpu_seconds(lambda how=how: find_ranges(*how), 2)
            figures = f"{size / 1e6:,.0f}", f"{count:,}", f"{total:.1f}"
            parts = [f"{part / total:.1%}" for part in (own, split, own + split, broker)]
            table.append([name, *figures, *parts, f"{traffic / size:.2f}"])
    headings = ["Input", "MB", "Documents", "CPU seconds", "Gateway", "Serial split", "Both"]
    print_table([*headings, "Redis", "Bytes through Redis for each byte"], table)


INPUTS = "wiki.xml.bz2 wiki.xml Posts.xml posts.jsonl tweets.jsonl posts.parquet posts.jsonl.gz"
INPUTS += " posts.csv upload:wiki.xml.bz2 upload:posts.jsonl"


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--only", choices=["cores", "shares"])
    arguments.add_argument("--inputs", nargs="+", default=INPUTS.split())
    arguments.add_argument("--work", type=Path, help="a folder that keeps the inputs, 3 GB")
    chosen = arguments.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for part in cores, shares:
            if chosen.only in (None, part.__name__):
                part(chosen.work or Path(folder), chosen.data, chosen.inputs)


if __name__ == "__main__":
    main()
