"""The labelled sets, and the measures taken on them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

SUBJECTS = ("thesis-sites", "more-sites", "ag-news", "sib200-en")
OWN_LABELS = ("tech-sites", "forums", "yahoo", "banking")


@dataclass
class Labelled:
    """`truth` has the place of each text's label among `labels`."""

    texts: list[str]
    labels: list[str]
    truth: np.ndarray

    @staticmethod
    def read(data: Path, name: str, variant: str = "") -> Labelled:
        path = data / ("topics" if name in SUBJECTS else "own-labels") / f"{name}{variant}.jsonl"
        rows = msgspec.json.Decoder().decode_lines(path.read_bytes())
        labels, truth = np.unique([row["label"] for row in rows], return_inverse=True)
        return Labelled([row["text"] for row in rows], labels.tolist(), truth)

    def half(self, first: int) -> Labelled:
        """Every second row. Constants are fitted on those from 0."""
        return Labelled(self.texts[first::2], self.labels, self.truth[first::2])

    def take(self, rows: Iterable[int]) -> Labelled:
        rows = list(rows)
        return Labelled([self.texts[row] for row in rows], self.labels, self.truth[rows])

    def pairs(self) -> list[tuple[str, str]]:
        return [(text, self.labels[at]) for text, at in zip(self.texts, self.truth, strict=True)]

    def joined(self, other: Labelled) -> Labelled:
        """Both sets' texts, under one list of both sets' labels."""
        truth = np.concatenate([self.truth, other.truth + len(self.labels)])
        return Labelled(self.texts + other.texts, self.labels + other.labels, truth)

    def own(self, table: np.ndarray) -> np.ndarray:
        """Each text's figure for its own label."""
        return table[np.arange(len(table)), self.truth]


def accuracy(labelled: Labelled, scores: np.ndarray) -> float:
    """A text that gets no answer counts as wrong."""
    return float(np.mean((scores.argmax(axis=1) == labelled.truth) & scores.any(axis=1)))


def relevance_f1(labelled: Labelled, relevances: np.ndarray) -> float:
    """Of a relevance of 0.5 or more, over all pairs of a text and a label."""
    kept = relevances >= 0.5
    return float(2 * labelled.own(kept).sum() / (kept.sum() + len(kept)))
