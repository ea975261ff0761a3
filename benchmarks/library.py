"""The Python interface: against its peers, by size of text and of topic list, and its memory."""

import random
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

from benchmarks import common
from benchmarks.common import BOOK, POST, TWEET, cpu_seconds, print_table
from benchmarks.labelled import Labelled
from topicwalk import Classifier
from topicwalk.pack import open_pack

_BYTES = 40_000_000
_SIZES = {"140 B": TWEET, "1 kB": POST, "1 MB": BOOK, "10 MB": 10 * BOOK}
_MEMORY = """
import sys
from pathlib import Path
from topicwalk import Classifier
classifier = Classifier(pack=Path(sys.argv[1]))
sum(1 for _ in classifier.pipe(sys.stdin))
print(next(line for line in open("/proc/self/status") if line.startswith("RssAnon")).split()[1])
"""


def rate(work, texts: list[str], repeats: int = 3) -> float:
    """Texts a CPU second, once warm."""
    work(texts[:2])
    return len(texts) / cpu_seconds(lambda: work(texts), repeats)


def _one_by_one(classifier: Classifier, texts: list[str]) -> None:
    for text in texts:
        classifier.classify(text)


def topic_names(count: int) -> list[str]:
    """The starter's categories, breadth first, which any English pack can resolve."""
    starter = open_pack()
    order = [starter.root]
    for category in order:
        order += [child for child in starter.children.row(category).tolist() if child not in order]
    return [starter.categories[category] for category in order[1 : count + 1]]


def targets(data: Path, packs: dict[str, Path]) -> list[list[object]]:
    """Rows of the table of targets: work, against, ours, theirs, ratio, target."""
    posts = common.texts(data, POST, 40_000)
    embed, titles = common.wordllama(), Labelled.read(data, "thesis-sites").texts
    llama, minilm = rate(embed, posts[:3_000]), rate(common.minilm(), posts[:64], 2)
    singly = rate(lambda texts: [embed([text]) for text in texts], titles)
    rows = []
    for name, pack in packs.items():
        ours = rate(Classifier(pack=pack).transform, posts)
        one_by_one = partial(_one_by_one, Classifier(pack=pack))
        unseen, seen = rate(one_by_one, titles, 1), rate(one_by_one, titles)
        few, many = (Classifier(topic_names(count), pack=pack) for count in (25, 500))
        work = f"`transform`, 1 kB, {name}"
        rows += [
            [work, "WordLlama `embed`", ours, llama, "25" if name == "starter" else "10"],
            [f"`classify`, one title, {name}", "WordLlama `embed`", seen, singly, "1"],
            [f"the same in a new classifier, {name}", "WordLlama `embed`", unseen, singly, "1"],
            [work, "MiniLM on ONNX Runtime", ours, minilm, "500"],
            [
                f"500 topics, {name}",
                "25 topics",
                rate(many.transform, posts),
                rate(few.transform, posts),
                "0.33",
            ],
        ]
    return [
        [*row[:2], f"{row[2]:,.0f}", f"{row[3]:,.0f}", f"{row[2] / row[3]:,.2f}", row[4]]
        for row in rows
    ]


def features(data: Path, packs: dict[str, Path]) -> None:
    texts = {
        name: common.texts(data, size, min(_BYTES // size, 100_000))
        for name, size in _SIZES.items()
    }
    ways = {
        "`transform`": ({}, "transform"),
        "`pipe`": ({}, "pipe"),
        "`pipe`, `explain`": ({"explain": True}, "pipe"),
        "`pipe`, `categories=5`": ({"categories": 5}, "pipe"),
        "`pipe`, `paths`": ({"method": "paths"}, "pipe"),
    }
    rows = []
    for name, pack in packs.items():
        for way, (options, call) in ways.items():
            run = getattr(Classifier(pack=pack, **options), call)
            speeds = [
                rate(lambda part, run=run: sum(1 for _ in run(part)), texts[size], 2) * length / 1e6
                for size, length in _SIZES.items()
            ]
            rows.append([f"{way}, {name}", *(f"{speed:.0f}" for speed in speeds)])
    print_table(["MB a CPU second", *_SIZES], rows)


def readiness(data: Path, packs: dict[str, Path]) -> None:
    lines = "\n".join(text.replace("\n", " ") for text in common.texts(data, POST, 100_000))
    rows = []
    for name, pack in packs.items():
        names = random.sample(topic_names(25), 25)  # No cache has them in this order.
        start = time.perf_counter()
        Classifier(names, pack=pack).classify("The court upheld the treaty.")
        first = time.perf_counter() - start
        command = [sys.executable, "-c", _MEMORY, str(pack)]
        kilobytes = int(subprocess.check_output(command, input=lines, text=True))
        rows.append([name, f"{first:.2f}", kilobytes // 1000])
    print_table(["Pack", "Seconds to the first answer for 25 new topics", "Private MB"], rows)


def main() -> None:
    arguments = common.parser(__doc__)
    arguments.add_argument("--large", type=Path, help="the folder of a pack of the design size")
    given = arguments.parse_args()
    packs = {"starter": open_pack().path} | ({"large pack": given.large} if given.large else {})
    headings = ["Work", "Against", "Ours a CPU second", "Theirs", "Ratio", "Target"]
    print_table(headings, targets(given.data, packs))
    features(given.data, packs)
    readiness(given.data, packs)


if __name__ == "__main__":
    main()
