"""Scoring the topics of each document against its labels."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import compress

import numpy as np

from topicwalk.batch import Documents
from topicwalk.documents import ReadOptions
from topicwalk.documents.inputs import Inputs
from topicwalk.documents.reader import Note
from topicwalk.documents.spool import Spool
from topicwalk.errors import LimitError, OptionsError, TopicError
from topicwalk.evaluation.evaluator import Evaluation, Evaluator
from topicwalk.evaluation.labels import (
    BETWEEN,
    LABEL,
    MOST_SPELLINGS,
    labels_as_topics,
    match_labels,
    read_labelled,
)
from topicwalk.evaluation.scoring import Skipped, scored_parts, topic_names
from topicwalk.options import MAX_TOPICS, Options
from topicwalk.pipeline import Pipeline


def evaluate(
    inputs: Inputs,
    options: Options | None = None,
    *,
    reading: ReadOptions | None = None,
    label_field: str = LABEL,
    mistakes: int = 10,
    note: Note | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    adapt: Callable[[Pipeline, Iterable[Documents]], Pipeline] | None = None,
) -> Evaluation:
    """With no topics in the options, the labels are the topics.

    All labels are checked before any text is classified. The documents wait in a temporary file
    meanwhile, so the input may be a pipe, and of any size. `adapt` may learn from their texts.
    """
    if mistakes < 0:
        raise OptionsError(f"mistakes must be 0 or more, not {mistakes}")
    pipeline, skipped = Pipeline(options or Options()), Skipped()
    with Spool() as spool:
        batches = read_labelled(inputs, reading or ReadOptions(), label_field, pipeline, note)
        labels, total = _store(batches, spool, skipped)
        if not labels:
            raise skipped.nothing_left(f"document with a label in the field {label_field!r}")
        if pipeline.options.topics is None and not (pipeline.options.topic or pipeline.model):
            pipeline = _with_labels(pipeline, labels)
        if adapt:
            pipeline = adapt(pipeline, spool)
        evaluator = Evaluator(
            pipeline, match_labels(labels, topic_names(pipeline), pipeline.tree), mistakes
        )
        for documents in spool:
            for scored in scored_parts(pipeline, documents):
                evaluator.add(scored)
                progress(evaluator.documents, total)
    return evaluator.evaluation(skipped)


def _store(
    batches: Iterable[Documents], spool: Spool, skipped: Skipped
) -> tuple[Counter[str], int]:
    """Write the documents that have a label, and count the labels and the documents."""
    counts: Counter[str] = Counter()
    total = 0
    for documents in batches:
        labels = documents.kept[LABEL]
        counts.update(label for cell in labels if cell for label in cell.split(BETWEEN))
        if len(counts) > MOST_SPELLINGS:
            raise LimitError(f"more than {MAX_TOPICS:,} different labels: check --label-field")
        if not all(labels):
            documents = _labelled_only(documents, skipped)
        spool.add(documents)
        total += len(documents)
    return counts, total


def _labelled_only(documents: Documents, skipped: Skipped) -> Documents:
    labels = documents.kept[LABEL]
    for row, label in enumerate(labels):
        if not label and row in documents.errors:
            skipped.add_unreadable(documents.errors[row])
        elif not label:
            skipped.unlabelled += 1
    rows = list(compress(range(len(labels)), labels))
    errors = {new: documents.errors[old] for new, old in enumerate(rows) if old in documents.errors}
    ids, texts = (column.take(np.array(rows, int)) for column in (documents.ids, documents.texts))
    return Documents(ids, texts, errors, {LABEL: list(filter(None, labels))})


def _with_labels(pipeline: Pipeline, labels: Counter[str]) -> Pipeline:
    pipeline = Pipeline(replace(pipeline.options, topic=labels_as_topics(labels)), pipeline.pack)
    try:
        topic_names(pipeline)
    except TopicError as error:
        raise TopicError(
            f"{error}\nThe topics are the file's labels. Rename the label, or define it in a "
            "file for --topics."
        ) from error
    return pipeline
