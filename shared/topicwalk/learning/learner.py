"""The one way to learn a topic model, for the command line, Python and jobs."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec
import numpy as np

from topicwalk.batch import Documents
from topicwalk.errors import InputError, LimitError, OptionsError
from topicwalk.evaluation.labels import MOST_SPELLINGS, label_key, labels_in, match_labels
from topicwalk.learning import features as scaling
from topicwalk.learning.features import Features, read_features
from topicwalk.learning.labels import unnamed_among, with_labels
from topicwalk.learning.report import Findings, Report
from topicwalk.learning.sample import Row, Sample
from topicwalk.learning.training import Trained, train
from topicwalk.learning.vocabulary import Vocabulary, choose_vocabulary
from topicwalk.options import MAX_TOPICS, Options
from topicwalk.pack import Pack, open_pack
from topicwalk.pipeline import Pipeline
from topicwalk.topics.learned import LearnedModel, space_of

# The sample: so many texts and characters of the corpus, and of the examples.
MOST_TEXTS, MOST_EXAMPLES = (30_000, 20 << 20), (200_000, 32 << 20)
MOST_WORDS = 150_000
# With many topics there are fewer of both, so that no table has more cells than this.
_MOST_CELLS = 8 << 20


class Material(NamedTuple):
    """What is trained on. The first rows are the examples, and `draft` has no weights yet."""

    rows: list[Row]
    labels: np.ndarray
    others: np.ndarray
    vocabulary: Vocabulary
    features: Features
    draft: LearnedModel


class Lesson(NamedTuple):
    model: LearnedModel
    report: Report
    findings: Findings


class Learner:
    """Give it any number of texts, with labels or without, and then call `learn`."""

    def __init__(self, options: Options, pack: Pack | None = None, seed: int = 0) -> None:
        if options.model or options.method != "weighted":
            raise OptionsError(
                "learning starts from topics, not a model, with the method 'weighted'"
            )
        self._options = Options(
            options.pack, options.topics, options.topic, language=options.language
        )
        self._pack, self._seed = pack or open_pack(options.pack), seed
        self._texts, self._examples = (
            Sample(seed, *MOST_TEXTS, numbers=False),
            Sample(seed, *MOST_EXAMPLES, numbers=True),
        )
        given = options.topics is not None or options.topic
        topics = Pipeline(self._options, self._pack).chosen.topics if given else []
        self._keys = {label_key(topic.name) for topic in topics}
        for topic in topics:
            for number, text in enumerate(topic.examples, 1):
                self._examples.add(f"{topic.name} {number}", text, [topic.name])

    def add(self, name: str, text: str, label: Any = None) -> None:
        """`label` is one or several. A text with none is one of the corpus."""
        if label is None or not (labels := labels_in(label, self._keys)):
            self._texts.add(name, text)
            return
        self._examples.add(name, text, labels)
        if len(self._examples.labels) > MOST_SPELLINGS:
            raise LimitError(f"more than {MAX_TOPICS:,} different labels: check the label field")

    def add_documents(self, batches: Iterable[Documents], label_field: str | None = None) -> None:
        """`label_field` is one of their kept columns."""
        for documents in batches:
            labels = documents.kept[label_field] if label_field else [None] * len(documents)
            for name, text, label in zip(documents.ids, documents.texts, labels, strict=True):
                self.add(name, text, label)

    def is_empty(self) -> bool:
        return not (self._texts.seen or self._examples.seen)

    def learn(self) -> Lesson:
        rows, labels, others, vocabulary, features, draft = self.material()
        trained = train(features, labels, others, self._seed)
        findings = Findings(rows, labels, draft.names, features, trained)
        report = findings.report(vocabulary, (self._texts.seen, self._examples.seen))
        return Lesson(_finished(draft, trained, vocabulary, report), report, findings)

    def material(self) -> Material:
        pack, counts = self._pack, self._examples.labels
        options = with_labels(self._options, counts)
        options = replace(options, topics=_without_examples(options.topics))
        blank = _blank(options, unnamed_among(options, counts, pack) if counts else [], pack)
        topics = (untrained := Pipeline(Options(pack.name), pack, blank)).topics
        names = [topic.name for topic in topics]
        places = match_labels(counts, names, untrained.tree)
        examples, texts = self._rows(_MOST_CELLS // len(names))
        labels = np.zeros((len(examples), len(names)), np.float32)
        for at, row in enumerate(examples):
            labels[at, [places[label] for label in row.labels]] = 1

        rows = examples + texts
        strings, most = [row.text for row in rows], min(MOST_WORDS, _MOST_CELLS // len(names))
        vocabulary = choose_vocabulary(strings, len(examples), pack, most)
        draft = _with_vocabulary(blank, names, vocabulary, pack)
        features = read_features(
            strings,
            Pipeline(Options(pack.name, language=options.language), pack, draft),
            vocabulary.groups,
        )
        others = np.flatnonzero([topic.other for topic in topics])
        return Material(rows, labels, others, vocabulary, features, draft)

    def _rows(self, most: int) -> tuple[list[Row], list[Row]]:
        labelled = self._examples.rows()
        known = {self._texts.key_of(row.text) for row in labelled.values() if self._texts.seen}
        texts = [row for key, row in self._texts.rows().items() if key not in known]
        if self.is_empty():
            raise InputError("there is nothing to learn from: give texts, or examples")
        # Where not all examples fit, each label keeps as many as the others do.
        turns: dict[str, int] = {}
        ranks = []
        for row in labelled.values():
            ranks.append(min(turns.get(label, 0) for label in row.labels))
            turns |= {label: turns.get(label, 0) + 1 for label in row.labels}
        kept = np.sort(np.argsort(ranks, kind="stable")[:most])
        examples = list(labelled.values())
        return [examples[at] for at in kept], texts[: max(most - len(kept), most // 4)]


def _without_examples(content: Any) -> Any:
    """A topics file's contents. A topic that is called "examples" has no list of texts."""
    if isinstance(content, list | tuple):
        return list(map(_without_examples, content))
    if not isinstance(content, dict):
        return content
    return {
        key: _without_examples(value)
        for key, value in content.items()
        if str(key).strip().lower() != "examples" or isinstance(value, dict) or not value
    }


def _blank(options: Options, unnamed: list[str], pack: Pack) -> LearnedModel:
    keys, numbers = np.empty(0, np.uint64), np.empty(0, np.float32)
    return LearnedModel(
        options.topics, options.topic, unnamed, [], pack.name, space_of(pack), keys, keys,
        np.empty((0, 0), np.int8), numbers, scaling.SIZE_PRIOR, scaling.SIZE_POWER,
        numbers.reshape(0, pack.vectors.dimensions), numbers, 1.0, 1.0, (0.0, 0.0, 0.0), [], 0,
    )  # fmt: skip


def _with_vocabulary(
    blank: LearnedModel, names: list[str], vocabulary: Vocabulary, pack: Pack
) -> LearnedModel:
    size, width = len(vocabulary.keys), len(names)
    return msgspec.structs.replace(
        blank,
        names=names,
        keys=vocabulary.keys,
        prefixes=np.unique(vocabulary.heads[vocabulary.heads != 0]),
        weights=np.zeros((size, width), np.int8),
        scales=np.zeros(size, np.float32),
        directions=np.zeros((width, pack.vectors.dimensions), np.float32),
        biases=np.zeros(width, np.float32),
        examples=[0] * width,
    )


def _finished(
    draft: LearnedModel, trained: Trained, vocabulary: Vocabulary, report: Report
) -> LearnedModel:
    words, directions, biases = trained.linear
    scales = (np.abs(words).max(axis=1, initial=0) / 127).astype(np.float32)
    weights = np.rint(words / np.maximum(scales, 1e-20)[:, None]).astype(np.int8)
    return msgspec.structs.replace(
        draft,
        weights=weights[vocabulary.groups],
        scales=scales[vocabulary.groups],
        directions=np.ascontiguousarray(directions.T, np.float32),
        biases=biases.astype(np.float32),
        trust=trained.trust,
        sharpness=trained.sharpness,
        relevance=trained.relevance,
        examples=[topic.examples for topic in report.topics],
        texts=report.texts,
    )
