"""What the constants of trees are fitted for. Only every second row of a set is ever read."""

from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.labelled import Labelled
from benchmarks.taxonomy import SECTIONS, read_forums
from topicwalk.batch import Documents
from topicwalk.options import Options
from topicwalk.pipeline import Pipeline
from topicwalk.topics import tree_resolved, tree_wording
from topicwalk.topics.taxonomies import taxonomy
from topicwalk.vectorize.vectorizer import Vectorizer

_STOPPED_ABOVE = 0.2  # What an answer is worth that stops above the right node.


class _Task:
    def __init__(self, topics: Any, texts: list[str], nodes: list[str]) -> None:
        self._options, self._nodes = Options(topics=topics), nodes
        self._documents, self._read_with = Documents.from_texts(texts, 1), None

    def figures(self) -> list[float]:
        """Smoothed: accuracy at the node and at the top, and F1 at the top at relevance 0.5."""
        modules = vars(tree_wording), vars(tree_resolved)
        constants = [value for each in modules for value in each.values() if type(value) is float]
        if constants != self._read_with:
            self._pipeline, self._read_with = Pipeline(self._options), constants
            self._batch = self._pipeline.categorize(self._documents)
        pipeline, tree = self._pipeline, self._pipeline.tree
        assert tree
        scorer = Vectorizer(
            self._options, pipeline.pack, pipeline.graph, pipeline.topics, pipeline.chosen
        )
        scores, relevances = scorer.tables(self._batch, ["score", "relevance"])
        scores **= 3
        scores /= np.maximum(scores.sum(axis=1, keepdims=True), 1e-9)
        above = tree.above.to_scipy(len(tree)).astype(np.float32)
        branches, rows = scores + scores @ above, np.arange(len(scores))
        nodes = np.array([tree.names.index(name) for name in self._nodes])
        tops = np.array([tree.names.index(tree.paths[node][0]) for node in nodes])
        stopped = above[nodes].multiply(scores).sum(axis=1)
        kept = np.clip((relevances[:, : tree.width(1)] - 0.4) / 0.2, 0, 1)
        return [
            float(np.mean(branches[rows, nodes] + _STOPPED_ABOVE * stopped)),
            float(np.mean(branches[rows, tops])),
            float(2 * kept[rows, tops].sum() / (kept.sum() + len(kept))),
        ]


class Trees:
    """IAB with its terms and by its names alone, and IPTC."""

    def __init__(self, data: Path) -> None:
        forums, news = read_forums(data).half(0), Labelled.read(data, "ag-news").half(0)
        nodes = [forums.labels[truth] for truth in forums.truth]
        bare = [entry | {"description": ""} for entry in taxonomy("iab")]
        sections = (SECTIONS.get(news.labels[truth]) for truth in news.truth)
        texts, tops = zip(
            *(pair for pair in zip(news.texts, sections, strict=True) if pair[1]), strict=True
        )
        self.tasks = [_Task(topics, forums.texts, nodes) for topics in ("iab", bare)]
        self.tasks.append(_Task("iptc", list(texts), list(tops)))

    def __call__(self) -> float:
        weights = np.outer([2, 1, 1], [2, 1, 1])
        return float(np.average([task.figures() for task in self.tasks], weights=weights))
