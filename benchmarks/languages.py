"""Accuracy and speed on texts in many languages.

python -m benchmarks.languages --data FOLDER [accuracy] [english] [everyday] [speed]
"""

import csv
import gzip
import random
from collections import Counter
from pathlib import Path

import msgspec
import numpy as np

from benchmarks.common import cpu_seconds, parser, print_table
from benchmarks.labelled import OWN_LABELS, SUBJECTS, Labelled
from topicwalk import Classifier

PEER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
EVERYDAY = Path(__file__).with_name("data") / "everyday.tsv"
_PEER_SAMPLE = 600


def read_languages(data: Path) -> dict[str, Labelled]:
    found = {}
    for path in sorted((data / "languages").glob("sib200-*.jsonl.gz")):
        rows = msgspec.json.Decoder().decode_lines(gzip.decompress(path.read_bytes()))
        labels, truth = np.unique([row["label"] for row in rows], return_inverse=True)
        code = path.name.removeprefix("sib200-").partition(".")[0]
        found[code] = Labelled([row["text"] for row in rows], labels.tolist(), truth)
    return found


def shuffled(sets: dict[str, Labelled]) -> list[tuple[str, int, str, str]]:
    """Each text's language, its place in its own file, the text, and its label."""
    rows = [(code, at, *pair) for code, own in sets.items() for at, pair in enumerate(own.pairs())]
    random.Random(0).shuffle(rows)
    return rows


def _accuracy(sets: dict[str, Labelled], labels: list[str]) -> None:
    mixed, marks = shuffled(sets), {code: [] for code in sets}
    results = Classifier(labels).pipe(text for *_, text, _ in mixed)
    for (code, at, _, label), row in zip(mixed, results, strict=True):
        right = bool(row.topics) and row.topics[0].name == label
        marks[code].append((right, right if at % 2 else np.nan, row.language == code))
    means = {code: np.nanmean(own, axis=0) for code, own in marks.items()}
    means["Mean"] = np.mean(list(means.values()), axis=0)
    rows = [[code, *(f"{each:.3f}" for each in own)] for code, own in means.items()]
    print_table(["Language", "Accuracy", "Unfitted rows", "`language` is right"], rows)


def _english(data: Path) -> None:
    rows = []
    for name in (*OWN_LABELS, *SUBJECTS):
        own = Labelled.read(data, name)
        told, fixed = (
            list(Classifier(own.labels, language=c).pipe(own.texts)) for c in (None, "en")
        )
        changed = sum(a.topics != b.topics for a, b in zip(told, fixed, strict=True))
        counts = Counter(row.language for row in told)
        rows.append([name, len(told), counts["en"], counts[None], changed])
    print_table(["Set", "Rows", "Told as English", "Not told", "Other topics than `en`"], rows)


def _everyday() -> None:
    with EVERYDAY.open(encoding="utf-8") as file:
        cases = list(csv.DictReader(file, delimiter="\t"))
    rows, results = [], list(Classifier(top=0).pipe(case["text"] for case in cases))
    for case, row in zip(cases, results, strict=True):
        sure = [topic for topic in row.topics if (topic.relevance or 0) > 0.5]
        if wrong := [topic.name for topic in sure if topic.name not in case["fitting"].split(",")]:
            rows.append([case["text"], row.language, ", ".join(wrong)])
    told = sum(case["language"] == row.language for case, row in zip(cases, results, strict=True))
    print(f"{len(rows)} of {len(cases)} get a wrong topic, and {told} the right language.\n")
    print_table(["Sentence", "Language", "Wrong topics with a relevance above 0.5"], rows)


def _peer_seconds(texts: list[str]) -> float:
    import torch

    from recipe.teacher import Model

    torch.set_num_threads(1)
    model = Model(PEER)
    rows = model.tokenizer(texts, truncation=True, max_length=128)["input_ids"]
    return cpu_seconds(lambda: model.mean_states(rows), 2)


def _speed(data: Path, sets: dict[str, Labelled], labels: list[str]) -> None:
    mixed = [text for *_, text, _ in shuffled(sets)]
    english = Labelled.read(data, "sib200-en").texts * len(sets)
    german = sets["de"].texts
    ways = {
        "English": (english, None),
        "English, `--language en`": (english, "en"),
        "The 15 languages, mixed": (mixed, None),
        "German, 1 kB": ([" ".join(german[at : at + 7]) for at in range(len(german))] * 3, None),
        "English, 1 kB": ([" ".join(english[at : at + 8]) for at in range(3_000)], None),
    }
    rows = []
    for name, (texts, language) in ways.items():
        classifier, size = Classifier(labels, language=language), len("".join(texts).encode())
        bulk = cpu_seconds(lambda c=classifier, t=texts: sum(1 for _ in c.pipe(t)), 7)
        single = cpu_seconds(lambda c=classifier, t=texts: list(map(c.classify, t[:500])))
        rows.append(
            [name, f"{len(texts) / bulk:,.0f}", f"{size / bulk / 1e6:.1f}", f"{single * 2e3:.0f}"]
        )
    seconds = _peer_seconds(sample := mixed[:_PEER_SAMPLE])
    size = len("".join(sample).encode())
    rows.append(
        ["The peer, mixed", f"{len(sample) / seconds:.0f}", f"{size / seconds / 1e6:.3f}", ""]
    )
    print_table(["Texts", "Texts a second", "MB a second", "One call, µs"], rows)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("parts", nargs="*", default=["accuracy", "english", "everyday", "speed"])
    given = arguments.parse_args()
    sets = read_languages(given.data)
    labels = next(iter(sets.values())).labels
    if "accuracy" in given.parts:
        _accuracy(sets, labels)
    if "english" in given.parts:
        _english(given.data)
    if "everyday" in given.parts:
        _everyday()
    if "speed" in given.parts:
        _speed(given.data, sets, labels)


if __name__ == "__main__":
    main()
