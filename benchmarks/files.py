"""`topicwalk classify` as a whole process: each input format, --explain, --workers and start-up."""

import csv
import html
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks import common

TOPICWALK = str(Path(sys.executable).with_name("topicwalk"))
PEER_DOCUMENTS = 5_000
# The attributes of a typical post, which the reader has to pass over.
POST = (
    '  <row Id="{}" PostTypeId="2" ParentId="1" CreationDate="2014-01-21T20:31:18.540" Score="13" '
    'Body={} OwnerUserId="12" LastActivityDate="2014-01-21T21:36:38.133" CommentCount="0" />\r\n'
)
WET = (
    "WARC/1.0\r\nWARC-Type: conversion\r\nWARC-Target-URI: https://example.org/{0}\r\n"
    "WARC-Date: 2026-01-01T00:00:00Z\r\nWARC-Record-ID: <urn:uuid:{0:032}>\r\n"
    "WARC-Refers-To: <urn:uuid:{0:032}>\r\nWARC-Block-Digest: sha1:{0:032}\r\n"
    "WARC-Identified-Content-Language: eng\r\nContent-Type: text/plain\r\n"
    "Content-Length: {1}\r\n\r\n"
)
MAIL = (
    "From ann@example.org Thu Jan  1 00:00:00 2026\nFrom: Ann <ann@example.org>\n"
    "To: list@example.org\nSubject: Post {0}\nDate: Thu, 01 Jan 2026 00:00:00 +0000\n"
    "Message-ID: <{0}@example.org>\nMIME-Version: 1.0\nContent-Type: text/plain; charset=utf-8\n"
    "Content-Transfer-Encoding: 8bit\n"
)


class Seconds(NamedTuple):
    cpu: float
    wall: float


def write_jsonl(path: Path, texts: list[str]) -> None:
    with path.open("wb") as file:
        for number, text in enumerate(texts):
            file.write(msgspec.json.encode({"id": str(number), "text": text}) + b"\n")


def write_csv(path: Path, texts: list[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(texts)])


def write_parquet(path: Path, texts: list[str]) -> None:
    pq.write_table(pa.table({"id": range(len(texts)), "text": texts}), path)


def write_posts(path: Path, texts: list[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write("<posts>\r\n")
        for number, text in enumerate(texts):
            body = "".join(f"<p>{html.escape(line, False)}</p>\n\n" for line in text.splitlines())
            file.write(POST.format(number, quoteattr(body)))
        file.write("</posts>")


def write_json(path: Path, texts: list[str]) -> None:
    path.write_bytes(msgspec.json.encode([{"id": str(n), "text": t} for n, t in enumerate(texts)]))


def write_wet(path: Path, texts: list[str]) -> None:
    with path.open("wb") as file:
        for number, data in enumerate(map(str.encode, texts)):
            file.write(WET.format(number, len(data)).encode() + data + b"\r\n\r\n")


def write_mbox(path: Path, texts: list[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        for number, text in enumerate(texts):
            file.write(MAIL.format(number) + f"\n{text}\n\n".replace("\nFrom ", "\n>From "))


FORMATS = {
    "JSON Lines": ("posts.jsonl", write_jsonl),
    "JSON": ("posts.json", write_json),
    "CSV": ("posts.csv", write_csv),
    "Parquet": ("posts.parquet", write_parquet),
    "Posts.xml": ("Posts.xml", write_posts),
    "WET": ("posts.wet", write_wet),
    "mbox": ("posts.mbox", write_mbox),
}


def timed(commands: dict[str, list[object]], repeats: int, rows: Path) -> dict[str, Seconds]:
    """The least of several runs. The commands take turns, so that a busy spell hits them alike."""
    runs: dict[str, list[Seconds]] = {name: [] for name in commands}
    for _ in range(repeats):
        for name, command in commands.items():
            with rows.open("wb") as out:
                cpu, wall = common.cpu_time(), time.perf_counter()
                subprocess.run(list(map(str, command)), stdout=out, check=True)
                runs[name].append(Seconds(common.cpu_time() - cpu, time.perf_counter() - wall))
    return {name: Seconds(*map(min, zip(*times, strict=True))) for name, times in runs.items()}


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--documents", type=int, default=300_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--pack", default="starter")
    arguments = parser.parse_args()
    count, classify = arguments.documents, [TOPICWALK, "classify", "--pack", arguments.pack]
    posts = common.texts(arguments.data, common.POST, count)
    embed, sample = common.wordllama(), posts[:PEER_DOCUMENTS]
    peer = len(sample) / common.cpu_seconds(lambda: embed(sample))

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # A warm start has its bytecode, whatever the installer or the shell does about that.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(folder / "bytecode")

        def given(name: str, write: Callable[..., None], texts: list[str] = posts) -> list[object]:
            """The command for a new file, run once on a sample to compile what it needs."""
            write(folder / name, texts[:3])
            timed({name: [*classify, folder / name, "--explain"]}, 1, folder / "rows")
            write(folder / name, texts)
            return [*classify, folder / name]

        def sized(size: int) -> list[object]:
            texts = common.texts(arguments.data, size, max(count * common.POST // size, 1))
            return given(f"{size}.jsonl", write_jsonl, texts)

        commands = {label: given(*format) for label, format in FORMATS.items()}
        lines = commands["JSON Lines"]
        commands |= {
            "--explain": [*lines, "--explain"],
            "--workers 2": [*lines, "--workers", 2],
            "-o .jsonl": [*lines, "-o", folder / "out.jsonl"],
            "-o .csv": [*lines, "-o", folder / "out.csv"],
            "-o .parquet": [*lines, "-o", folder / "out.parquet"],
            "the same bytes as tweets": sized(common.TWEET),
            "the same bytes as 1 MB books": sized(common.BOOK),
            "the same bytes as 10 MB documents": sized(10 * common.BOOK),
        }
        seconds = timed(commands, arguments.repeats, folder / "rows")
        starts = {
            "import numba": [sys.executable, "-c", "import numba"],
            "classify --text": [*classify, "--text", "The court upheld the treaty."],
        }
        start = timed(starts, 5 * arguments.repeats, folder / "rows")
        os.environ |= {name: str(folder / name) for name in ("TOPICWALK_HOME", "NUMBA_CACHE_DIR")}
        first = [TOPICWALK, "classify", "--text", "The court upheld the treaty."]
        start |= timed({"the first command after pip install": first}, 1, folder / "rows")
    report(seconds, start, count, peer)


def report(seconds: dict[str, Seconds], start: dict[str, Seconds], count: int, peer: float) -> None:
    base = seconds["JSON Lines"]
    print(
        f"{count:,} documents of 1 kB: {count / base.cpu:,.0f} a CPU second, "
        f"{count / base.cpu / peer:.1f} times WordLlama's {peer:,.0f}\n"
    )
    common.print_table(
        ["Run", "CPU seconds", "Speed against JSON Lines", "Wall seconds", "Speed by wall time"],
        [
            [name, f"{cpu:.2f}", f"{base.cpu / cpu:.2f}", f"{wall:.2f}", f"{base.wall / wall:.2f}"]
            for name, (cpu, wall) in seconds.items()
        ],
    )
    numba = start["import numba"]
    common.print_table(
        ["Start", "CPU seconds", "Times as long", "Wall seconds", "Times as long"],
        [
            [
                name,
                f"{cpu:.2f}",
                f"{cpu / numba.cpu:.2f}",
                f"{wall:.2f}",
                f"{wall / numba.wall:.2f}",
            ]
            for name, (cpu, wall) in start.items()
        ],
    )


if __name__ == "__main__":
    main()
