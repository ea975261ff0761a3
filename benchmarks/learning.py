"""Accuracy with unlabelled texts and with examples, safety on odd corpora, and speed.

python -m benchmarks.learning --data FOLDER [accuracy] [safety] [curve] [speed]
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import msgspec
import numpy as np

from benchmarks import common
from benchmarks.common import POST, print_table
from benchmarks.labelled import OWN_LABELS, SUBJECTS, Labelled, accuracy, relevance_f1
from benchmarks.library import rate
from topicwalk import Classifier

_MEASURED = """
import atexit
from topicwalk_services.cli.main import main
peak = lambda: next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1]
atexit.register(lambda: print(peak()))
main()
"""


def figures(name: str, values: list[float], sign: str = "") -> list[str]:
    return [name, *(f"{value:{sign}.3f}" for value in (*values, np.mean(values)))]


def score(classifier: Classifier, labelled: Labelled) -> float:
    columns = [classifier.topic_names.index(label) for label in labelled.labels]
    return accuracy(labelled, classifier.transform(labelled.texts)[:, columns])


def linear_svm(train: Labelled, test: Labelled) -> float:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.svm import LinearSVC

    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    model = make_pipeline(make_union(words, characters), LinearSVC()).fit(train.texts, train.truth)
    return model.score(test.texts, test.truth)


def print_accuracy(data: Path) -> None:
    rows: dict[str, list[float]] = {}
    for name in OWN_LABELS:
        each, five = Labelled.read(data, name), Labelled.read(data, name, ".examples").pairs()
        named, middle = Classifier(each.labels), len(each.texts) // 2
        first, second = each.take(range(middle)), each.take(range(middle, len(each.texts)))
        taught, halved = named.learn(each.texts, five), named.learn(examples=first.pairs())
        coded = Labelled(first.texts, [f"{n:03}" for n in range(len(each.labels))], first.truth)
        for row, value in {
            "names alone": score(named, each),
            "names and the unlabelled texts": score(named.learn(each.texts), each),
            "the same, on texts that it never saw": score(named.learn(first.texts), second),
            "names and five examples a label": score(named.learn(examples=five), each),
            "names, texts and five examples": score(taught, each),
            "the first half labelled, the second scored": score(halved, second),
            "the same, with codes for names": score(
                Classifier().learn(examples=coded.pairs()),
                Labelled(second.texts, coded.labels, second.truth),
            ),
            "the same, by scikit-learn's linear SVM": linear_svm(first, second),
            "F1 of relevance, texts and five examples": relevance_f1(
                each, taught.relevance(each.texts)
            ),
            "F1 of relevance, the first half labelled": relevance_f1(
                second, halved.relevance(second.texts)
            ),
        }.items():
            rows.setdefault(row, []).append(value)
    print_table(["Given", *OWN_LABELS, "Mean"], [figures(*row) for row in rows.items()])
    sets = [Labelled.read(data, name) for name in SUBJECTS]
    found = [score(Classifier(each.labels).learn(each.texts), each) for each in sets]
    print_table(["Given", *SUBJECTS, "Mean"], [figures("names and the unlabelled texts", found)])


def odd_corpora(
    each: Labelled, other: Labelled, seed: int
) -> Iterator[tuple[str, Labelled, list[str]]]:
    """The kind, the texts that are scored, and more to learn from."""
    chance = np.random.default_rng(seed)
    ranks, size = chance.permutation(len(each.labels))[each.truth], len(each.texts)
    yield "Zipf-skewed", each.take(np.flatnonzero(chance.random(size) < 1 / (1 + ranks))), []
    yield "one topic", each.take(np.flatnonzero(ranks == 0)), []
    yield "200 rows", each.take(chance.choice(size, 200, replace=False)), []
    part = each.take(chance.choice(size, min(size, 1_000), replace=False))
    yield "half of it off topic", part, other.texts[: len(part.texts)]
    yield (
        "20 texts 100 times, numbered",
        part,
        [f"{t} {n}" for t in part.texts[:20] for n in range(100)],
    )


def print_safety(data: Path) -> None:
    gains: dict[str, np.ndarray] = {}
    seeds, other = range(3), Labelled.read(data, "sib200-en")
    for at, name in enumerate(OWN_LABELS):
        each = Labelled.read(data, name)
        named = Classifier(each.labels)
        for seed in seeds:
            for kind, part, more in odd_corpora(each, other, seed):
                gain = score(named.learn(part.texts + more), part) - score(named, part)
                gains.setdefault(kind, np.zeros(len(OWN_LABELS)))[at] += gain / len(seeds)
    print_table(["Gain", *OWN_LABELS, "Mean"], [figures(k, list(v), "+") for k, v in gains.items()])


def print_curve(data: Path) -> None:
    sets, rows = [Labelled.read(data, name) for name in OWN_LABELS], []
    for count in (0, 1, 10, 30, 100, 300, 500):
        found = []
        for each in sets:
            train, test = each.half(0), each.half(1)
            chosen = np.random.default_rng(0).permutation(len(train.texts))[:count]
            named = Classifier(each.labels)
            found.append(
                score(named.learn(examples=train.take(chosen).pairs()) if count else named, test)
            )
        rows.append(figures(str(count), found))
    print_table(["Examples", *OWN_LABELS, "Mean"], rows)


def print_speed(data: Path) -> None:
    posts, rows = common.texts(data, POST, 100_000), []
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "model.topics"
        command = [sys.executable, "-c", _MEASURED, "learn", "-", "-o", str(model)]
        for copies in (1, 10):
            before = common.cpu_time() - time.process_time()
            with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
                for copy in "abcdefghij"[:copies]:
                    lines = [{"text": f"{copy} {text}"} for text in posts]
                    child.stdin.write(msgspec.json.Encoder().encode_lines(lines))
                kilobytes = int(child.communicate()[0].split()[-1])
            seconds = common.cpu_time() - time.process_time() - before
            rows.append([f"{copies * len(posts):,}", f"{seconds:.1f}", kilobytes // 1000])
        print_table(["`learn`, documents of 1 kB", "CPU seconds", "Peak MB"], rows)
        unseen = common.texts(data, POST + 1, 40_000)
        turns = [
            [rate(each.transform, unseen, 1) for each in (Classifier(model=model), Classifier())]
            for _ in range(6)
        ]
    learned, plain = np.max(turns, axis=0)
    print_table(
        ["With the model", "Without", "Ratio"],
        [[f"{learned:,.0f}", f"{plain:,.0f}", f"{learned / plain:.2f}"]],
    )


def main() -> None:
    parts = {
        "accuracy": print_accuracy,
        "safety": print_safety,
        "curve": print_curve,
        "speed": print_speed,
    }
    arguments = common.parser(__doc__)
    arguments.add_argument("parts", nargs="*", help="all by default")
    given = arguments.parse_args()
    for name in given.parts or parts:
        parts[name](given.data)


if __name__ == "__main__":
    main()
