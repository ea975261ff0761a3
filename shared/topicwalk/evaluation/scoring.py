"""Every topic's score for each document, and the rows that could not be used."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec
import numpy as np

from topicwalk.batch import Documents
from topicwalk.errors import InputError
from topicwalk.pipeline import Pipeline
from topicwalk.vectorize.scorer import Measure

_MOST_CELLS = 4_000_000


class Skipped(msgspec.Struct):
    """Rows that are left out. `first_problem` is that of the first unreadable one."""

    unlabelled: int = 0
    unreadable: int = 0
    first_problem: str | None = None

    def add_unreadable(self, problem: str) -> None:
        self.unreadable += 1
        self.first_problem = self.first_problem or problem

    def nothing_left(self, wanted: str) -> InputError:
        cause = f": {self.first_problem}" if self.first_problem else ""
        return InputError(f"the input has no {wanted}{cause}")


def topic_names(pipeline: Pipeline) -> list[str]:
    names = [topic.name for topic in pipeline.topics]
    return pipeline.tree.columns(pipeline.options.depth) if pipeline.tree else names


class Scored(NamedTuple):
    """Tables of documents by topics. The lower categories that `levels` adds are no topics."""

    documents: Documents
    errors: dict[int, str]
    scores: np.ndarray
    relevances: np.ndarray | None = None


def scored_parts(pipeline: Pipeline, documents: Documents) -> Iterator[Scored]:
    """In parts small enough for the back ends, and for a dense table."""
    size = min(max(_MOST_CELLS // len(pipeline.vectorizer.columns), 1), pipeline.batch_documents)
    more: list[Measure] = ["relevance"] if pipeline.options.method == "weighted" else []
    for start in range(0, len(documents), size):
        part = documents.slice(start, start + size)
        tables, errors = pipeline.measure(part, "score", *more)
        yield Scored(part, errors, *(table[:, : len(pipeline.topics)] for table in tables))
