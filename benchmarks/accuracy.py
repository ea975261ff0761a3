"""Top-1 accuracy from label names alone, beside embedding models; site totals; relevance.

python -m benchmarks.accuracy --data FOLDER
"""

import os
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.common import Embed, minilm, parser, print_table, wordllama
from topicwalk import Classifier
from topicwalk.errors import TopicError
from topicwalk.pack.build import build_pack

SETS = ("thesis-sites", "more-sites", "ag-news", "sib200-en")
# The default topic under which a site belongs, where that is not the site's own name.
DEFAULT_TOPIC = {"Christianity": "Religion"}

Scorer = Callable[[list[str], list[str]], np.ndarray]  # Texts and labels to texts by labels.


@dataclass
class Labelled:
    texts: list[str]
    labels: list[str]
    truth: np.ndarray

    @staticmethod
    def read(path: Path) -> "Labelled":
        rows = msgspec.json.Decoder().decode_lines(path.read_bytes())
        labels, truth = np.unique([row["label"] for row in rows], return_inverse=True)
        return Labelled([row["text"] for row in rows], labels.tolist(), truth)

    def accuracy(self, score: Scorer) -> float:
        """A text that gets no answer counts as wrong."""
        scores = score(self.texts, self.labels)
        return float(np.mean((scores.argmax(axis=1) == self.truth) & scores.any(axis=1)))


def ours(texts: list[str], labels: list[str], pack: str = "starter") -> np.ndarray:
    return Classifier(labels, pack=pack).transform(texts)


def paths(texts: list[str], labels: list[str]) -> np.ndarray:
    """A label that leads to no category is never predicted."""
    usable = [label for label in labels if _suits_paths(label)]
    scores = np.zeros((len(texts), len(labels)))
    scores[:, np.isin(labels, usable)] = Classifier(usable, method="paths").transform(texts)
    return scores


def _suits_paths(label: str) -> bool:
    try:
        Classifier([label], method="paths")
    except TopicError:
        return False
    return True


def nearest_label(embed: Embed) -> Scorer:
    def score(texts: list[str], labels: list[str]) -> np.ndarray:
        targets = embed(labels)
        return embed(texts) @ (targets / np.linalg.norm(targets, axis=1, keepdims=True)).T

    return score


def print_figures(headings: list[str], rows: Iterable[list[object]]) -> None:
    print_table(
        headings, [[f"{x:.3f}" if isinstance(x, float) else x for x in row] for row in rows]
    )


def accuracy_row(name: str, score: Scorer, sets: list[Labelled]) -> list[object]:
    figures = [labelled.accuracy(score) for labelled in sets]
    return [name, *figures, float(np.mean(figures))]


def site_rows(sites: Labelled) -> list[list[object]]:
    default = Classifier()
    scores = default.transform(sites.texts)
    rows, figures = [], []
    for number, site in enumerate(sites.labels):
        own = sites.truth == number
        totals = scores[own].sum(axis=0) / scores[own].sum()
        leaders = [f"{default.topic_names[at]} {totals[at]:.2f}" for at in np.argsort(-totals)[:2]]
        right = default.topic_names[totals.argmax()] == DEFAULT_TOPIC.get(site, site)
        relevance = Classifier([site]).relevance(sites.texts)[:, 0]
        kept = relevance >= 0.5
        figures.append([roc_auc_score(own, relevance), kept[own].mean(), kept[~own].mean()])
        rows.append([site, *leaders, "yes" if right else "no", *map(float, figures[-1])])
    return [*rows, ["Mean", "", "", "", *np.mean(figures, axis=0).tolist()]]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--no-peers", action="store_true", help="leave out the embedding models")
    arguments = options.parse_args()
    sets = [Labelled.read(arguments.data / "topics" / f"{name}.jsonl") for name in SETS]
    with tempfile.TemporaryDirectory() as home:
        os.environ["TOPICWALK_HOME"] = home
        build_pack(arguments.data / "wiki" / "en-sample", "en-sample")
        scorers: dict[str, Scorer] = {
            "topicwalk": ours,
            "topicwalk, en-sample pack": partial(ours, pack="en-sample"),
            "topicwalk, `--method paths`": paths,
        }
        if not arguments.no_peers:
            scorers["WordLlama"] = nearest_label(wordllama())
            scorers["all-MiniLM-L6-v2 (ONNX)"] = nearest_label(minilm())
        print_figures(["", *SETS, "Mean"], (accuracy_row(*item, sets) for item in scorers.items()))
        head = ["Site", "First topic", "Second", "Right", "AUC", "Own kept", "Others kept"]
        print_figures(head, site_rows(sets[0]))


if __name__ == "__main__":
    main()
