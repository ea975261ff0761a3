"""What the constants are fitted for. Only every second row of a set is ever read."""

import csv
from pathlib import Path

import numpy as np

from benchmarks.labelled import Labelled
from topicwalk import Classifier
from topicwalk.options import STARTER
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


def calibration(sets: list[Labelled]) -> float:
    """How well scores serve as chances, when some of the labels are left to a topic "Other"."""
    figures = []
    for each in sets:
        kept = [at for at in range(len(each.labels)) if at % _LEFT_OUT]
        scores = Classifier([*(each.labels[at] for at in kept), "Other"]).transform(each.texts)
        places = [kept.index(truth) if truth in kept else len(kept) for truth in each.truth]
        figures.append(np.mean(np.log(scores[np.arange(len(scores)), places] + _SLIP)))
    return float(np.mean(figures))
