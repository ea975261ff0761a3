"""Accuracy, tags per text, speed and compile time of topics that form a tree.

python -m benchmarks.taxonomy --data FOLDER --sources FOLDER
"""

import random
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from benchmarks.common import cpu_seconds, cpu_time, parser, print_table
from benchmarks.labelled import Labelled
from topicwalk import Classifier
from topicwalk.pack import open_pack
from topicwalk.results import Result
from topicwalk.sources.build import build_from_files

# The top topics of IPTC that fit each section of `ag-news`.
SECTIONS = {"Business": "economy, business and finance", "Sports": "sport"}

# A control, since those two are also its largest branches. Nothing is fitted to it.
WORLD = ("politics", "conflict", "crime", "disaster")


def read_forums(data: Path) -> Labelled:
    """Each label is the name of a node of IAB's taxonomy."""
    lines = (data / "taxonomy" / "iab-forums.jsonl").read_bytes()
    rows = msgspec.json.Decoder().decode_lines(lines)
    labels, truth = np.unique([row["label"] for row in rows], return_inverse=True)
    return Labelled([row["text"] for row in rows], labels.tolist(), truth)


def first_paths(classifier: Classifier, texts: list[str]) -> list[tuple[str, ...]]:
    firsts = (row.topics[0] if row.topics else None for row in classifier.pipe(texts))
    return [(*(topic.parents or ()), topic.name) if topic else ("",) for topic in firsts]


def forum_accuracy(classifier: Classifier, forums: Labelled) -> list[np.ndarray]:
    """For each text: whether the first topic is the node or below it, and in its top tier."""
    tree = classifier._pipeline.tree
    assert tree
    nodes = [tree.paths[tree.names.index(forums.labels[truth])] for truth in forums.truth]
    pairs = list(zip(first_paths(classifier, forums.texts), nodes, strict=True))
    return [np.array([a[: n or len(b)] == b[: n or len(b)] for a, b in pairs]) for n in (0, 1)]


def section_accuracy(classifier: Classifier, news: Labelled) -> np.ndarray:
    rows = [at for at, truth in enumerate(news.truth) if news.labels[truth] in SECTIONS]
    paths = first_paths(classifier, [news.texts[at] for at in rows])
    wanted = [SECTIONS[news.labels[news.truth[at]]] for at in rows]
    return np.array([path[0] == name for path, name in zip(paths, wanted, strict=True)])


def _world(classifier: Classifier, news: Labelled) -> str:
    texts = [
        news.texts[at] for at in np.flatnonzero(news.truth == news.labels.index("World politics"))
    ]
    return f"{np.mean([path[0].startswith(WORLD) for path in first_paths(classifier, texts)]):.3f}"


def _halves(measure: Callable[[Labelled], Any], labelled: Labelled) -> list[str]:
    figures = (np.mean(measure(each), axis=-1) for each in (labelled, labelled.half(1)))
    whole, unfitted = map(np.atleast_1d, figures)
    return [f"{a:.3f} ({b:.3f})" for a, b in zip(whole, unfitted, strict=True)]


def _tags(rows: list[Result]) -> list[str]:
    counts = np.array([len(row.topics) for row in rows])
    return [
        f"{np.median(counts):g}",
        f"{np.percentile(counts, 90):g}",
        f"{np.mean(counts == 0):.2f}",
    ]


def _large(folder: Path, size: int) -> Path:
    """A seeded SKOS tree of the starter's words, each concept with two more labels and a note."""
    vectors, draw = open_pack("starter").vectors, random.Random(0)
    words = [
        w for w in vectors.spellings.take(np.flatnonzero(vectors.frequencies > 2)) if w.isalpha()
    ]

    def text(least: int, most: int) -> str:
        return '"' + " ".join(draw.choices(words, k=draw.randint(least, most))) + '"@en'

    lines = ["@prefix s: <http://www.w3.org/2004/02/skos/core#> . @prefix : <urn:x:> ."]
    for at in range(size):
        parents = {draw.randrange(at // 8, at // 4) for _ in range(1 + (at % 10 == 0)) if at >= 20}
        lines.append(
            f":c{at} a s:Concept; s:prefLabel {text(1, 3)}; s:altLabel {text(1, 3)}, {text(1, 3)};"
            f" s:definition {text(8, 20)}" + "".join(f"; s:broader :c{p}" for p in parents) + " ."
        )
    (path := folder / "large.ttl").write_text("\n".join(lines), encoding="utf-8")
    return path


def _compile(path: Path) -> list[str]:
    start = cpu_time()
    command = [
        "-m",
        "topicwalk_services.cli",
        "classify",
        "--text=Bread and butter",
        "--topics",
        str(path),
    ]
    subprocess.run([sys.executable, *command], check=True, stdout=subprocess.DEVNULL)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return [f"{cpu_time() - start:.1f}", f"{peak / 1024:.0f}"]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--sources", type=Path, required=True, help="the publishers' files")
    arguments.add_argument("parts", nargs="*", default=["accuracy", "speed", "size"])
    given = arguments.parse_args()
    forums, news = read_forums(given.data), Labelled.read(given.data, "ag-news")
    if "accuracy" in given.parts:
        sheet = max(given.sources.glob("iab-content-*"))
        rows: list[list[object]] = [
            [name, *_halves(partial(forum_accuracy, Classifier(topics)), forums)]
            for name, topics in (("`iab`", "iab"), ("IAB's sheet, names alone", sheet))
        ]
        print_table(["Topics", "The node or below it", "Top tier"], rows)
        turtle, json = (max(given.sources.glob(f"iptc-*.{each}*")) for each in ("ttl", "json"))
        pack = build_from_files("iptc-benchmark", [turtle]).name
        ways: dict[str, dict[str, Any]] = {
            "`iptc`": {"topics": "iptc"},
            "IPTC's JSON": {"topics": json},
            "IPTC's Turtle": {"topics": turtle},
            "A pack of the Turtle, `--depth 0`": {"pack": pack, "depth": 0},
            "The same pack, its top level": {"pack": pack},
        }
        rows = []
        for name, way in ways.items():
            classifier, tagger = Classifier(**way), Classifier(**way, top=0, min_relevance=0.5)
            fits = _halves(partial(section_accuracy, classifier), news)
            rows.append(
                [name, *fits, _world(classifier, news), *_tags(list(tagger.pipe(news.texts)))]
            )
        print_table(
            ["Topics", "Business, sports", "World", "Median tags", "90th percentile", "No tag"],
            rows,
        )
    if "speed" in given.parts:
        texts, rows = news.texts * 5, []
        for topics in ("default", "iab", "iptc"):
            compiling = cpu_seconds(partial(Classifier, topics), 2)
            classifier = Classifier(topics)
            bulk = cpu_seconds(lambda c=classifier: sum(1 for _ in c.pipe(texts)), 7)
            single = cpu_seconds(lambda c=classifier: list(map(c.classify, texts[:500])))
            rows.append(
                [topics, f"{compiling:.2f}", f"{len(texts) / bulk:,.0f}", f"{single * 2e3:.0f}"]
            )
        print_table(["Topics", "Compiling, s", "Leads a second", "One call, µs"], rows)
    if "size" in given.parts:
        with tempfile.TemporaryDirectory() as work:
            rows = [["30,000", *_compile(_large(Path(work), 30_000))]]
        print_table(["Concepts", "CPU seconds to the first row", "Peak memory, MiB"], rows)


if __name__ == "__main__":
    main()
