"""Jobs against `classify`, POST /v1/classify against an echo, and memory against job size."""

import asyncio
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path

import psutil

from benchmarks.cluster import STAGES, TOPICWALK, Cluster, Service, free_port
from benchmarks.common import POST, TWEET, cpu_time, parser, print_table, texts

_CLASSIFY = b"/v1/classify HTTP/1.1"
ECHO = """
import sys
from aiohttp import web

async def echo(request):
    return web.json_response(await request.json())

app = web.Application()
app.router.add_post("/v1/classify", echo)
web.run_app(app, host="127.0.0.1", port=int(sys.argv[1]), access_log=None)
"""


def write_corpus(path: Path, data: Path, size: int, count: int) -> Path:
    encoded = [json.dumps(text) for text in texts(data, size, min(count, 50_000))]
    with path.open("w") as file:
        for row, text in enumerate(islice(cycle(encoded), count)):
            file.write(f'{{"id": "d{row}", "text": {text}}}\n')
    return path


@contextmanager
def deployment(
    folder: Path, stages: tuple[str, ...], processes: int = 2, **settings: object
) -> Iterator[Cluster]:
    """With no stages, the local pool. The stage "all" has `processes`. The gateway comes last."""
    with Cluster(Path(tempfile.mkdtemp(dir=folder)), **settings) as cluster:
        if stages:
            cluster.redis()
        for stage in stages:
            cluster.worker(stage, processes if stage == "all" else 1)
        cluster.gateway()
        yield cluster


def run_job(cluster: Cluster, corpus: Path, count: int, **options: object) -> None:
    client = cluster.services[-1].client()
    job = client.wait(client.submit(corpus, **options))
    rows = sum(block.count(b"\n") for block in client.download(job))
    assert rows == job["counts"]["done"] == count, job
    client.delete(job)


def cpu_of(service: Service) -> float:
    """Children that have ended, such as a split, count with their parent."""
    return sum(sum(process.cpu_times()[:4]) for process in service.family())


def throughput(folder: Path, data: Path, count: int) -> None:
    table = []
    for label, size, rows in ("1 kB", POST, count), ("140 B", TWEET, 3 * count):
        corpus = write_corpus(folder / "corpus.jsonl", data, size, rows)
        small = write_corpus(folder / "small.jsonl", data, size, 20_000)
        for file in small, corpus:
            cpu, wall = cpu_time(), time.monotonic()
            command = [*TOPICWALK, "classify", str(file), "--workers", "2"]
            subprocess.run(
                command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True
            )
            base_cpu, base_wall = cpu_time() - cpu, time.monotonic() - wall
        table.append([label, "`classify --workers 2`", f"{rows / base_cpu:,.0f}", "1", "1", ""])
        for name, stages in ("Redis, three workers", STAGES), ("local pool", ()):
            with deployment(folder, stages, concurrency=2) as cluster:
                run_job(cluster, small, 20_000)
                before, wall = [*map(cpu_of, cluster.services)], time.monotonic()
                run_job(cluster, corpus, rows)
                wall = time.monotonic() - wall
                spent = [cpu_of(s) - then for s, then in zip(cluster.services, before, strict=True)]
            ratios = f"{base_cpu / sum(spent):.2f}", f"{base_wall / wall:.2f}"
            share = f"{spent[-1] / sum(spent):.1%}" if stages else ""
            table.append([label, name, f"{rows / sum(spent):,.0f}", *ratios, share])
    headings = ["Documents", "Run", "A CPU second", "Ratio, CPU", "Ratio, wall", "Gateway's share"]
    print_table(headings, table)


async def ask(port: int, bodies: list[bytes], connections: int, route: bytes = _CLASSIFY) -> None:
    async def connection(share: list[bytes]) -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for body in share:
            head = b"POST %s\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n"
            writer.write(head % (route, len(body)) + body)
            answer = await reader.readuntil(b"\r\n\r\n")
            assert answer.startswith(b"HTTP/1.1 200"), answer
            await reader.readexactly(int(answer.partition(b"Content-Length:")[2].split()[0]))
        writer.close()

    await asyncio.gather(*(connection(bodies[n::connections]) for n in range(connections)))


def requests(folder: Path, data: Path, count: int) -> None:
    table = []
    with deployment(folder, (), concurrency=1) as cluster:
        gateway, port = cluster.services[-1], free_port()
        echo = cluster.run("echo", [sys.executable, "-c", ECHO, port], port).ready()
        for label, size in ("1 kB", POST), ("140 B", TWEET):
            bodies = [json.dumps({"text": text}).encode() for text in texts(data, size, count)]
            for connections in 1, 32:
                rates = []
                for server in echo, gateway:
                    asyncio.run(ask(server.port, bodies[:200], 1))
                    process = psutil.Process(server.process.pid)
                    before = sum(process.cpu_times()[:2])
                    asyncio.run(ask(server.port, bodies, connections))
                    rates.append(count / (sum(process.cpu_times()[:2]) - before))
                shown = [f"{rate:,.0f}" for rate in rates]
                table.append([label, connections, *shown, f"{rates[1] / rates[0]:.2f}"])
    print_table(["Document", "Connections", "Echo", "`/v1/classify`", "Ratio"], table)


def latency(folder: Path, data: Path, count: int) -> None:
    """What other clients notice while a large job runs."""
    corpus, text = write_corpus(folder / "corpus.jsonl", data, POST, count), texts(data, POST, 1)[0]
    with deployment(folder, STAGES) as cluster:
        client = cluster.services[-1].client()
        client.wait(client.submit([text]))
        large, single, small = client.submit(corpus), [], []
        while not client.status(large)["finished"]:
            for times, call, repeats in [
                (single, lambda: client.classify(text), 20),
                (small, lambda: client.wait(client.submit([text] * 10)), 1),
            ]:
                for _ in range(repeats):
                    started = time.monotonic()
                    call()
                    times.append(1000 * (time.monotonic() - started))
    table = [
        [name, len(times), f"{sorted(times)[len(times) // 2]:.1f}", f"{max(times):.0f}"]
        for name, times in [("`POST /v1/classify`", single), ("a job of 10 documents", small)]
    ]
    print_table(["Under load", "Times", "Median, ms", "Slowest, ms"], table)


def _note_peaks(cluster: Cluster, peaks: Counter[str]) -> None:
    for service in cluster.services:
        for depth, process in enumerate(service.family()):
            with suppress(OSError, IndexError):
                status = Path(f"/proc/{process.pid}/status").read_text()
                name = [f"{service.name}", f"{service.name}'s process", "split"][depth]
                peaks[name] = max(peaks[name], int(status.partition("VmHWM:")[2].split()[0]))


def memory(folder: Path, data: Path, count: int) -> None:
    """Each process's peak resident size, from upload to last row, in a new deployment each time."""
    runs: list[Counter[str]] = []
    for rows in count // 10, count:
        corpus = write_corpus(folder / "corpus.jsonl", data, TWEET, rows)
        with deployment(folder, STAGES) as cluster, ThreadPoolExecutor(1) as pool:
            runs.append(Counter())
            job = pool.submit(run_job, cluster, corpus, rows)
            while not wait([job], 0.1).done:
                _note_peaks(cluster, runs[-1])
            job.result()
            _note_peaks(cluster, runs[-1])
    small, large = runs
    table = [
        [name, small[name] >> 10, large[name] >> 10, f"{large[name] / small[name] - 1:+.0%}"]
        for name in small
    ]
    print_table(["Process", f"{count // 10:,}, MiB", f"{count:,}, MiB", "Change"], table)


def scaling(folder: Path, data: Path, count: int) -> None:
    """Annotator workers that wait for a Spotlight stand-in, which takes 0.1 s for a text."""
    sys.path.append(str(Path(__file__).parents[1] / "tests"))
    from support.stand_ins import Spotlight

    corpus, table = write_corpus(folder / "corpus.jsonl", data, POST, count), []
    with Spotlight({"beer": "Beer"}, delay=0.1).serving("/rest") as url:
        for workers in 1, 4:
            stages = ("annotator",) * workers + STAGES[1:]
            with deployment(folder, stages, spotlight_url=url) as cluster:
                warm_up = write_corpus(folder / "small.jsonl", data, POST, 64 * workers)
                run_job(cluster, warm_up, 64 * workers, annotator="spotlight")
                started = time.monotonic()
                run_job(cluster, corpus, count, annotator="spotlight")
                table.append([workers, round(time.monotonic() - started, 1)])
    rows = [[*row, f"{table[0][1] / row[1]:.2f}"] for row in table]
    print_table(["Annotator workers", "Seconds", "Speed-up"], rows)


PARTS = {
    "throughput": (throughput, 300_000),
    "requests": (requests, 10_000),
    "latency": (latency, 300_000),
    "memory": (memory, 5_000_000),
    "scaling": (scaling, 1_536),
}


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; all by default")
    arguments.add_argument("--scale", type=float, default=1, help="multiplies every count")
    chosen = arguments.parse_args()
    for name in chosen.parts or PARTS:
        part, count = PARTS[name]
        with tempfile.TemporaryDirectory() as folder:
            part(Path(folder), chosen.data, int(count * chosen.scale))


if __name__ == "__main__":
    main()
