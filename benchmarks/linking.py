"""How well names are linked: in news, and in sentences that each use one sense of a name.

python -m benchmarks.linking --data FOLDER [accuracy] [speed]
"""

import asyncio
import csv
import json
import re
import tempfile
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import numpy as np
import psutil

from benchmarks.cluster import Cluster
from benchmarks.common import POST, cpu_seconds, parser, print_table, texts
from benchmarks.jobs import ask
from topicwalk import Classifier
from topicwalk.pack import Pack
from topicwalk.pack.build import build_pack

AMBIGUOUS = Path(__file__).with_name("data") / "ambiguous.tsv"
_SCORE_BANDS = (0.25, 0.5, 0.7, 0.9, 1.01)

Span = tuple[int, int]


class Story(NamedTuple):
    """Links count inside `scored`, and not where they touch an `ignored` span.

    With `by_name`, a title is compared without its qualifier, and else whole or as a redirect.
    """

    text: str
    gold: dict[Span, list[str]]
    scored: Span
    ignored: list[Span]
    by_name: bool = False


def read_news(data: Path) -> dict[str, list[Story]]:
    def rows(name: str) -> list[dict]:
        lines = (data / "linking" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
        return list(map(json.loads, lines))

    msnbc, reuters = [], []
    for row in rows("msnbc"):
        gold = {(link["start"], link["end"]): link["article"] for link in row["entities"]}
        known = {span: [title] for span, title in gold.items() if title}
        msnbc.append(Story(row["text"], known, (0, len(row["text"])), list(gold.keys() - known)))
    for row in rows("reuters-128"):
        links = (
            link for link in row["links"] if not row["text"][link["start"] : link["end"]].islower()
        )
        gold = {(link["start"], link["end"]): [link["name"]] for link in links}
        reuters.append(Story(row["text"], gold, row["scored"], row["ignored"], by_name=True))
    return {"MSNBC": msnbc, "`reuters-128`": reuters}


def read_sentences() -> list[Story]:
    """The name stands in square brackets, and each of the articles behind it is right."""
    with AMBIGUOUS.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    stories = []
    for row in rows:
        span = row["text"].index("["), row["text"].index("]") - 1
        text = row["text"].replace("[", "").replace("]", "")
        stories.append(Story(text, {span: row["articles"].split("/")}, span, []))
    return stories


def _is_right(title: str, wanted: list[str], by_name: bool, pack: Pack) -> bool:
    if by_name:
        return re.sub(r" \(.*\)$", "", title).casefold() in map(str.casefold, wanted)
    return pack.find_article(title) in map(pack.find_article, wanted)


def judged(
    classifier: Classifier, stories: list[Story]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Of each link with a capital: its score, whether it is right, and whether its span is."""
    pack, found = classifier._pipeline.pack, []
    for story, row in zip(stories, classifier.pipe(s.text for s in stories), strict=True):
        for link in row.entities or []:
            wanted = story.gold.get((link.start, link.end), [])
            inside = story.scored[0] <= link.start < story.scored[1]
            is_ignored = any(link.start < end and start < link.end for start, end in story.ignored)
            if wanted or (inside and not is_ignored and not link.text.islower()):
                is_right = _is_right(link.article, wanted, story.by_name, pack)
                found.append((link.score, is_right, bool(wanted)))
    scores, right, spanned = np.array(found).reshape(-1, 3).T
    return scores, right > 0, spanned > 0


def sentence_marks(classifier: Classifier, stories: list[Story]) -> np.ndarray:
    """Whether a link that covers the name has a right article."""
    pack, marks = classifier._pipeline.pack, []
    for story, row in zip(stories, classifier.pipe(s.text for s in stories), strict=True):
        (((start, end), wanted),) = story.gold.items()
        links = (link for link in row.entities or [] if link.start <= start and end <= link.end)
        marks.append(any(_is_right(link.article, wanted, False, pack) for link in links))
    return np.array(marks)


def figures(classifier: Classifier, stories: list[Story]) -> tuple[float, float, float]:
    """Precision, recall and F1."""
    _, right, _ = judged(classifier, stories)
    wanted = sum(len(story.gold) for story in stories)
    return right.mean(), right.sum() / wanted, 2 * right.sum() / (len(right) + wanted)


def accuracy(data: Path) -> None:
    sample = build_pack(data / "wiki" / "en-sample", "benchmark-en-sample").name
    news, sentences, rows = read_news(data), read_sentences(), []
    for pack, name in (("starter", "starter"), (sample, "`en-sample`")):
        classifier = Classifier(pack=pack, entities=True)
        for title, stories in news.items():
            whole, unfitted = figures(classifier, stories), figures(classifier, stories[1::2])
            rows.append([name, title, *(f"{each:.3f}" for each in (*whole, unfitted[2]))])
        marks = sentence_marks(classifier, sentences)
        print(f"{name}: {marks.mean():.3f} of the sentences ({marks[1::2].mean():.3f} unfitted)")
    print_table(["Pack", "Stories", "Precision", "Recall", "F1", "F1, unfitted"], rows)
    scores, right, spanned = judged(Classifier(entities=True), news["MSNBC"])
    bands, rows = np.digitize(scores, _SCORE_BANDS), []
    for band, low in enumerate(_SCORE_BANDS[:-1], 1):
        own = bands == band
        means = scores[own].mean(), right[own & spanned].mean(), right[own].mean()
        rows.append([low, own.sum(), *(f"{each:.2f}" for each in means)])
    print_table(["Score from", "Links", "Mean score", "Right, of gold spans", "Of all"], rows)


def speed(data: Path) -> None:
    posts, rows = texts(data, POST, 10_000), []
    for name, wanted in ("Topics alone", False), ("With `entities`", True):
        classifier = Classifier(entities=wanted)
        seconds = cpu_seconds(lambda c=classifier: sum(1 for _ in c.pipe(posts)), 5)
        rows.append([name, f"{len(posts) / seconds:,.0f}"])
    forms = [urlencode({"text": text}).encode() for text in posts]
    route = b"/rest/annotate HTTP/1.1\r\nContent-Type: application/x-www-form-urlencoded"
    with tempfile.TemporaryDirectory() as work, Cluster(Path(work), concurrency=1) as cluster:
        gateway = cluster.gateway()
        process = psutil.Process(gateway.process.pid)
        asyncio.run(ask(gateway.port, forms[:500], 1, route))
        for connections in 1, 32:
            before = sum(process.cpu_times()[:2])
            asyncio.run(ask(gateway.port, forms, connections, route))
            rate = len(forms) / (sum(process.cpu_times()[:2]) - before)
            rows.append([f"`/rest/annotate`, {connections} at once", f"{rate:,.0f}"])
    print_table(["Documents of 1 kB", "A CPU second"], rows)


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("parts", nargs="*", default=["accuracy", "speed"])
    given = arguments.parse_args()
    for part in given.parts:
        {"accuracy": accuracy, "speed": speed}[part](given.data)
