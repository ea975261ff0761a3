"""Discovered topics: how well they match the labels, their names, and the speed of finding them."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import msgspec
import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import normalized_mutual_info_score

from benchmarks import common
from benchmarks.cluster import Cluster
from benchmarks.common import POST, TWEET, cpu_seconds, print_table
from benchmarks.labelled import Labelled
from topicwalk import Classifier
from topicwalk.documents import read_documents

FITTED = ("tech-sites", "forums", "banking")
_OTHERS = ("yahoo", "thesis-sites", "more-sites", "ag-news")
_SEEDS = 3
_DOCUMENTS, _EMBEDDED = 100_000, 256


def agreement(labelled: Labelled, count: int | None, seed: int = 0) -> tuple[float, int]:
    """The NMI of the labels and the first topics by the saved file, and the number of topics."""
    with tempfile.TemporaryDirectory() as folder:
        found = Classifier().discover(labelled.texts, count, seed=seed)
        first = Classifier(found.save(Path(folder, "topics.yaml"))).predict(labelled.texts)
    return normalized_mutual_info_score(labelled.truth, first.astype(str)), len(found.topic_names)


def accuracy(data: Path) -> None:
    rows = []
    for name in (*FITTED, *_OTHERS):
        labelled = Labelled.read(data, name)
        given, own = (
            np.mean([agreement(labelled, count, seed) for seed in range(_SEEDS)], axis=0)
            for count in (len(labelled.labels), None)
        )
        rows.append(
            [name, len(labelled.labels), f"{given[0]:.3f}", f"{own[1]:.0f}", f"{own[0]:.3f}"]
        )
    print_table(["Set", "Labels", "NMI with that `--count`", "Topics without it", "NMI"], rows)


def names(data: Path) -> None:
    for path in sorted((data / "corpora").glob("*Posts.xml*")):
        texts = (text for batch in read_documents([path]) for text in batch.texts)
        topics = Classifier().discover(texts).report.topics
        print(f"{path.name}:", ", ".join(f"{t.name} ({t.documents})" for t in topics), end="\n\n")


def speed(data: Path) -> None:
    """The peer's embedding is timed on a few of the texts, and k-means on the full number."""
    embed, rows = common.minilm(), []
    for size in TWEET, POST:
        texts = common.texts(data, size, _DOCUMENTS)
        with tempfile.TemporaryDirectory() as folder:
            corpus = Path(folder, "corpus.jsonl")
            corpus.write_bytes(msgspec.json.Encoder().encode_lines({"text": t} for t in texts))
            command = [sys.executable, "-m", "topicwalk_services.cli", "discover", corpus]
            command += ["--count", "20", "-o", Path(folder, "topics.yaml")]
            ours = cpu_seconds(
                lambda c=command: subprocess.run(c, check=True, capture_output=True), 2
            )
            with Cluster(Path(folder), concurrency=2) as cluster:
                client = cluster.gateway().client()
                client.wait(client.submit(texts[:100], kind="discover"))
                started = time.monotonic()
                client.wait(client.submit(corpus, kind="discover", count=20))
                as_job = time.monotonic() - started
        few = texts[:_EMBEDDED]
        theirs = cpu_seconds(lambda few=few: embed(few), 1) * _DOCUMENTS / _EMBEDDED
        vectors = np.resize(embed(few), (_DOCUMENTS, 384))
        theirs += cpu_seconds(lambda v=vectors: KMeans(20, random_state=0).fit(v), 1)
        rows.append(
            [
                f"{size:,} B",
                f"{ours:.1f}",
                f"{theirs:,.0f}",
                f"{theirs / ours:,.0f}×",
                f"{as_job:.1f}",
            ]
        )
    print_table(
        ["100,000 texts of", "`discover`, CPU seconds", "MiniLM, k-means", "Ratio", "Job, wall"],
        rows,
    )


def main() -> None:
    data = common.parser(__doc__).parse_args().data
    for part in accuracy, names, speed:
        part(data)


if __name__ == "__main__":
    main()
