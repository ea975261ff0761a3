"""The running counts of an evaluation, and its worst mistakes so far."""

import heapq
from collections import Counter

import msgspec
import numpy as np

from topicwalk.batch import Documents
from topicwalk.errors import InputError
from topicwalk.evaluation.labels import BETWEEN, LABEL
from topicwalk.evaluation.levels import Levels, LevelScores
from topicwalk.evaluation.metrics import NO_ANSWER, TopicScores, mean_scores, topic_scores
from topicwalk.evaluation.scoring import Scored, Skipped, topic_names
from topicwalk.evaluation.tagging import TagCounts, Tags
from topicwalk.measures import Measures
from topicwalk.pipeline import Pipeline
from topicwalk.results import DECIMALS, Category, Topic
from topicwalk.sparse import best_columns
from topicwalk.strings import Strings

EXCERPT = 300


class Mistake(msgspec.Struct, omit_defaults=True):
    """`margin` is the wrong topic's score less the label's. `text` is cut after `EXCERPT`."""

    id: str
    label: str
    predicted: str
    margin: float
    text: str
    topics: list[Topic]
    categories: list[Category] | None = None


class Evaluation(msgspec.Struct):
    """A document with no answer is wrong. `failed` of those had an error in place of one.

    `top_accuracy` is the share whose label is among the first `top` topics. `confusion` maps each
    label to how often each answer was given, and leaves out the zeros. An answer is right if it
    is one of the labels, or lies below one. `tags` scores all topics that are relevant enough.
    """

    documents: int
    accuracy: float
    coverage: float
    top: int
    top_accuracy: float
    macro: Measures
    topics: list[TopicScores]
    confusion: dict[str, dict[str, int]]
    mistakes: list[Mistake]
    failed: int
    first_failure: str | None
    skipped: Skipped
    tags: Tags | None = None
    best_tags: Tags | None = None
    levels: list[LevelScores] = []


class Evaluator:
    def __init__(self, pipeline: Pipeline, positions: dict[str, int], mistakes: int) -> None:
        self._pipeline, self._mistakes = pipeline, mistakes
        self._names = [*topic_names(pipeline), NO_ANSWER]
        options, width = pipeline.options, len(self._names) - 1
        self._levels = Levels(pipeline.tree, width)
        self._positions = {label: self._levels.lifted(at) for label, at in positions.items()}
        self._tags = (
            TagCounts(width, options.min_relevance) if options.method == "weighted" else None
        )
        self._top = min(options.top or width, width)
        self._pairs: Counter[tuple[int, int]] = Counter()
        self._worst: list[tuple[float, float, Documents, int, int]] = []
        self._first_failure: str | None = None
        self.documents = self._among_top = self._failed = 0

    def add(self, scored: Scored) -> None:
        table, errors = scored.scores, scored.errors
        rows, cells = np.arange(len(table)), scored.documents.kept[LABEL]
        own_labels = [
            [at for each in cell.split(BETWEEN) for at in self._positions[each]] for cell in cells
        ]
        marks, first = np.zeros((2, *table.shape), bool)
        marks[rows.repeat(list(map(len, own_labels))), np.concatenate(own_labels)] = True
        best, answers = table.max(axis=1), table.argmax(axis=1)
        first[rows, answers] = best > 0
        truth, first = self._levels.closed(marks), self._levels.closed(first)
        self._levels.add(truth, first)
        if self._tags and scored.relevances is not None:
            self._tags.add(truth, scored.relevances * self._levels.closed(table > 0))

        # A right answer counts for the label that it meets, and a wrong one against the first.
        met = marks & first
        right = met.any(axis=1)
        labels = np.where(right, met.argmax(axis=1), [each[0] for each in own_labels])
        answers = np.where(right, labels, np.where(best > 0, answers, table.shape[1]))
        self._pairs.update(zip(labels.tolist(), answers.tolist(), strict=True))
        counts, columns, *_ = best_columns(table, table, self._top)
        leading = np.zeros_like(marks)
        leading[rows.repeat(counts), columns] = True
        self._among_top += int((self._levels.closed(leading) & marks).any(axis=1).sum())
        own = (table * marks).max(axis=1)
        self.documents += len(table)
        self._failed += len(errors)
        if errors and not self._first_failure:
            self._first_failure = errors[min(errors)]
        wrong = np.flatnonzero((answers != labels) & (best > 0))
        if self._mistakes and len(wrong):
            self._keep_worst(scored, wrong, labels[wrong], answers[wrong], (best - own)[wrong])

    def _keep_worst(
        self,
        scored: Scored,
        rows: np.ndarray,
        labels: np.ndarray,
        answers: np.ndarray,
        margins: np.ndarray,
    ) -> None:
        """One faint word wins by the widest margin too, so relevance weighs in."""
        weights = margins
        if scored.relevances is not None:
            weights = margins * scored.relevances[rows, answers]
        for at in np.argsort(-weights, kind="stable")[: self._mistakes].tolist():
            document = _alone(scored.documents, rows[at])
            self._worst.append((weights[at], float(margins[at]), document, labels[at], answers[at]))
        self._worst = heapq.nlargest(self._mistakes, self._worst, key=lambda entry: entry[0])

    def evaluation(self, skipped: Skipped) -> Evaluation:
        if self._failed == self.documents:
            raise InputError(f"no document could be classified: {self._first_failure}")
        confusion: dict[str, dict[str, int]] = {}
        for (label, answer), count in sorted(self._pairs.items()):
            confusion.setdefault(self._names[label], {})[self._names[answer]] = count
        topics = topic_scores(confusion, self._names[:-1])
        right = sum(answers.get(label, 0) for label, answers in confusion.items())
        return Evaluation(
            documents=self.documents,
            accuracy=right / self.documents,
            coverage=sum(topic.predicted for topic in topics) / self.documents,
            top=self._top,
            top_accuracy=self._among_top / self.documents,
            macro=mean_scores([topic for topic in topics if topic.support]),
            topics=topics,
            confusion=confusion,
            mistakes=[self._mistake(*entry[1:]) for entry in self._worst],
            failed=self._failed,
            first_failure=self._first_failure,
            skipped=skipped,
            tags=self._tags.asked() if self._tags else None,
            best_tags=self._tags.best() if self._tags else None,
            levels=self._levels.scores(self._tags) if self._tags else [],
        )

    def _mistake(self, margin: float, document: Documents, label: int, answer: int) -> Mistake:
        """Only these few are run in full, with any explanations that were asked for."""
        (result,) = self._pipeline.run(document)
        text = document.texts[0]
        return Mistake(
            result.id,
            self._names[label],
            self._names[answer],
            round(margin, DECIMALS),
            text[:EXCERPT] + "..." * (len(text) > EXCERPT),
            result.topics,
            result.categories,
        )


def _alone(documents: Documents, row: int) -> Documents:
    """A copy, which does not keep its whole batch in memory."""
    columns = documents.ids, documents.texts
    ids, texts = (Strings.from_list([column[row]]) for column in columns)
    return Documents(ids, texts)
