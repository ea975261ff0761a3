"""What the constants are fitted for. Only every second row of a set is ever read."""

import csv
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from benchmarks.labelled import OWN_LABELS, Labelled
from benchmarks.learning import odd_corpora
from topicwalk import Classifier
from topicwalk.learning.learner import Learner
from topicwalk.learning.training import train
from topicwalk.options import STARTER, Options
from topicwalk.vectorize import weighting

_POWER = 48  # Of the totals, whose shares are then near 1 for the first topic and 0 for the others.
_LEFT_OUT = 4  # One label in so many stands for what fits nothing else.
_SLIP = 0.01  # The chance of a wrong label.


def accuracy(sets: list[Labelled], pack: str | Path = STARTER) -> float:
    """Smoothed, so that a small step shows."""
    figures = []
    for each in sets:
        scores = Classifier(each.labels, pack=pack).transform(each.texts).astype(np.float64)
        scores **= _POWER / weighting.SHARPNESS
        figures.append(np.mean(each.own(scores) / np.maximum(scores.sum(axis=1), 1e-300)))
    return float(np.mean(figures))


def relevance(sets: list[Labelled]) -> float:
    """Smoothed F1 at a relevance of 0.5, and how far narrow topics stand from their neighbours."""
    figures = []
    for each in sets:
        kept = np.clip((Classifier(each.labels).relevance(each.texts) - 0.4) / 0.2, 0, 1)
        figures.append(2 * each.own(kept).sum() / (kept.sum() + len(kept)))
    with Path(__file__).with_name("neighbours.tsv").open(encoding="utf-8") as file:
        topics, *texts = zip(*list(csv.reader(file, delimiter="\t"))[1:], strict=True)
    about, beside = (np.diag(Classifier(topics).relevance(column)) for column in texts)
    apart = np.mean(np.minimum(about / 0.6, 1)) - np.mean(np.maximum(beside / 0.4 - 0.5, 0))
    return float(np.mean([*figures, apart]))


def learning(sets: list[Labelled], unrelated: Labelled) -> Callable[[], float]:
    """Accuracy with no labels, five for each topic and all, less any loss on odd corpora."""
    cases = []

    def add(
        each: Labelled, examples: Sequence[int], is_odd: bool, more: Sequence[str] = ()
    ) -> None:
        learner, known = Learner(Options(topic=each.labels)), set(examples)
        for row, text in enumerate([*each.texts, *more]):
            learner.add(str(row), text, each.labels[each.truth[row]] if row in known else None)
        material = learner.material()
        rows = np.array([int(row.id) for row in material.rows])
        scored = np.flatnonzero(rows < len(each.texts))
        cases.append((material, scored, each.truth[rows[scored]], is_odd))

    for each in sets:
        add(each, [], False)
    for each in sets[: len(OWN_LABELS)]:
        places = (np.flatnonzero(each.truth == label)[:5] for label in range(len(each.labels)))
        add(each, np.concatenate(list(places)).tolist(), False)
        add(each, range(len(each.texts)), False)
        for _, part, more in odd_corpora(each, unrelated, 10):
            add(part, [], True, more)

    def objective() -> float:
        figures, losses = [], []
        for (_, labels, others, _, features, _), scored, truth, is_odd in cases:
            trained = train(features, labels, others, 0)
            logits = trained.trust * features.strengths + trained.linear.of(features)
            logits[: len(labels)] = trained.logits[: len(labels)]
            after, before = (
                np.mean(t[scored].argmax(axis=1) == truth) for t in (logits, features.strengths)
            )
            (losses if is_odd else figures).append(min(after - before, 0) if is_odd else after)
        return float(np.mean(figures) + np.mean(losses))

    return objective


def calibration(sets: list[Labelled]) -> float:
    """How well scores serve as chances, when some of the labels are left to a topic "Other"."""
    figures = []
    for each in sets:
        kept = [at for at in range(len(each.labels)) if at % _LEFT_OUT]
        scores = Classifier([*(each.labels[at] for at in kept), "Other"]).transform(each.texts)
        places = [kept.index(truth) if truth in kept else len(kept) for truth in each.truth]
        figures.append(np.mean(np.log(scores[np.arange(len(scores)), places] + _SLIP)))
    return float(np.mean(figures))


def discovery(sets: list[Labelled]) -> float:
    """The NMI with the labels, less how far the number of topics strays from theirs by itself."""
    from benchmarks.discovery import agreement

    figures = []
    for each in sets:
        count = len(each.labels)
        straying = abs(np.log(agreement(each, None)[1] / count))
        figures.append(np.mean([agreement(each, count, n)[0] for n in range(2)]) - 0.05 * straying)
    return float(np.mean(figures))
