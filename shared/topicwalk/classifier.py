"""The Python interface."""

from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any, Self

import numpy as np

from topicwalk.batch import Documents
from topicwalk.errors import InputError, LimitError, OptionsError
from topicwalk.files.limits import MAX_DOCUMENT_BYTES
from topicwalk.options import STARTER, AnnotatorName, ExtractorName, Method, Options, VectorizerName
from topicwalk.pack import open_pack
from topicwalk.pipeline import Pipeline
from topicwalk.results import Result
from topicwalk.topics.files import topics_option
from topicwalk.topics.learned import LearnedModel
from topicwalk.vectorize.scorer import Measure


class Classifier:
    """Says what texts are about. It is also a scikit-learn transformer that needs no fitting.

    `topics` is a list of names, the name of a set, the path of a topics file, or such a file's
    contents. `pack` is a pack's name, or the `Path` of its folder. `model` is a learned model's
    name or file. The other parameters are the command line's options.
    """

    def __init__(
        self,
        topics: Any = None,
        *,
        pack: str | Path = STARTER,
        method: Method = "weighted",
        levels: int = 1,
        top: int = 3,
        explain: bool = False,
        min_relevance: float = 0.0,
        categories: int = 0,
        annotator: AnnotatorName = "pack",
        extractor: ExtractorName = "pack",
        vectorizer: VectorizerName = "pack",
        model: str | Path | LearnedModel | None = None,
        depth: int | None = None,
        language: str | None = None,
        entities: bool = False,
    ) -> None:
        self._parameters = {name: value for name, value in locals().items() if name != "self"}
        opened = open_pack(pack) if isinstance(pack, Path) else None
        learned = LearnedModel.load(model) if isinstance(model, str | Path) else model
        given: dict[str, Any] = dict(self._parameters, pack=opened.name if opened else pack)
        given |= {"topics": topics_option(topics, pack), "model": learned and "given"}
        self._pipeline = Pipeline(Options(**given), opened, learned)
        self.report: Any = None
        self._sklearn_output_config = {"transform": "default"}
        self.topic_names = list(self._pipeline.vectorizer.columns)

    def classify(self, text: str) -> Result:
        text = text if isinstance(text, str) else _missing(text, 1)
        return self._pipeline.run(_documents([text], 1))[0]

    def pipe(self, texts: Iterable[str | None]) -> Iterator[Result]:
        """One result for each text, in order, with ids from 1. It reads ahead one batch at most."""
        for documents in self._batches(texts):
            yield from self._pipeline.run(documents)

    def predict(self, texts: Iterable[str | None]) -> np.ndarray:
        """The name of each text's first topic, or None where there is no evidence."""
        names, found = np.array([*self.topic_names, None], object), [np.empty(0, object)]
        for documents in self._batches(texts):
            scores = self._measured(documents, "score")
            found.append(names[np.where(scores.any(axis=1), scores.argmax(axis=1), -1)])
        return np.concatenate(found)

    def learn(self, texts: Iterable[str | None] = (), examples: Any = (), *, seed: int = 0) -> Self:
        """A new classifier that has learned from unlabelled texts and examples, with its `report`.

        `examples` are pairs of a text and its label or labels, a table of those two columns, or a
        mapping from each label to its texts. If this classifier has no topics, the labels are.
        """
        from topicwalk.learning.examples import example_pairs
        from topicwalk.learning.learner import Learner

        learner = Learner(self._pipeline.options, self._pipeline.pack, seed)
        learner.add_documents(self._batches(texts))
        for number, (text, label) in enumerate(example_pairs(examples), 1):
            learner.add(
                str(number), text if isinstance(text, str) else _missing(text, number), label
            )
        model, report, _ = learner.learn()
        return self._successor(report, topics=None, model=model)

    def discover(
        self, texts: Iterable[str | None], count: int | None = None, *, seed: int = 0
    ) -> Self:
        """A new classifier whose topics are the texts' own, with a `report` that describes them."""
        from topicwalk.discovery.discoverer import Discoverer

        discoverer = Discoverer(self._pipeline.options, self._pipeline.pack, count, seed)
        discoverer.add_documents(self._batches(texts))
        found = discoverer.discover()
        return self._successor(found, topics=found.content())

    def _successor(self, report: Any, **changed: Any) -> Self:
        successor = type(self)(**self._parameters | changed)
        successor.report, successor._sklearn_output_config = report, self._sklearn_output_config
        return successor

    def save(self, model: str | Path) -> Path:
        """Store a learned model under a name or in a file, or discovered topics in a YAML file."""
        if self._pipeline.model is None and self.report is not None:
            return self.report.save(model)
        if self._pipeline.model is None:
            raise OptionsError(
                "this classifier has learned nothing: save the one that learn or discover returns"
            )
        return self._pipeline.model.save(model)

    def transform(self, texts: Any) -> Any:
        """The scores: a row for each text and a column for each of `topic_names`."""
        scores = self._matrix(texts, "score")
        library = self._sklearn_output_config["transform"]
        if library == "default":
            return scores
        frame = import_module(library).DataFrame(dict(zip(self.topic_names, scores.T, strict=True)))
        return (
            frame.set_axis(texts.index) if library == "pandas" and hasattr(texts, "iloc") else frame
        )

    def relevance(self, texts: Iterable[str | None]) -> np.ndarray:
        """As `transform`, with each topic's own relevance in place of its share."""
        return self._matrix(texts, "relevance")

    def _matrix(self, texts: Iterable[str | None], measure: Measure) -> np.ndarray:
        parts = [self._measured(documents, measure) for documents in self._batches(texts)]
        empty = np.empty((0, len(self.topic_names)), np.float32)
        return parts[0] if len(parts) == 1 else np.concatenate([empty, *parts])

    def _measured(self, documents: Documents, measure: Measure) -> np.ndarray:
        tables, errors = self._pipeline.measure(documents, measure)
        for row, error in errors.items():
            raise InputError(f"text {documents.ids[row]}: {error}")
        return tables[0]

    def _batches(self, texts: Iterable[str | None]) -> Iterator[Documents]:
        remaining, first = _column(texts), 1
        most_bytes, most_texts = self._pipeline.batch_bytes, self._pipeline.batch_documents
        while True:
            batch: list[str] = []
            size = 0
            for text in islice(remaining, most_texts):
                batch.append(text if isinstance(text, str) else _missing(text, first + len(batch)))
                size += len(batch[-1])
                if size >= most_bytes:
                    break
            if not batch:
                return
            yield _documents(batch, first)
            first += len(batch)

    # What scikit-learn asks of a transformer.

    def fit(self, texts: object = None, labels: object = None) -> Self:
        return self

    def fit_transform(self, texts: Iterable[str | None], labels: object = None) -> np.ndarray:
        return self.transform(texts)

    def set_output(self, *, transform: str | None = None) -> Self:
        """Make `transform` give a "pandas" or "polars" data frame, or the "default" array."""
        if transform not in (None, "default", "pandas", "polars"):
            raise OptionsError(f"the output must be default, pandas or polars, not {transform!r}")
        if transform:
            self._sklearn_output_config = {"transform": transform}  # The name that `clone` copies.
        return self

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        return np.array(self.topic_names, object)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return dict(self._parameters)

    def set_params(self, **parameters: Any) -> Self:
        self.__setstate__((self._parameters | parameters, self._sklearn_output_config))
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        inputs = InputTags(one_d_array=True, two_d_array=False, string=True)
        target = TargetTags(required=False)
        return Tags(None, target, TransformerTags(), requires_fit=False, input_tags=inputs)

    def __getstate__(self) -> tuple[dict[str, Any], dict[str, str]]:
        """Only the parameters travel to another process, which maps the pack for itself."""
        return self._parameters, self._sklearn_output_config

    def __setstate__(self, state: tuple[dict[str, Any], dict[str, str]]) -> None:
        vars(self).update(vars(type(self)(**state[0])), _sklearn_output_config=state[1])

    def __repr__(self) -> str:
        return f"Classifier({len(self.topic_names)} topics, pack={self._pipeline.pack.name!r})"


def _documents(batch: list[str], first_id: int) -> Documents:
    documents = Documents.from_texts(batch, first_id)
    texts = documents.texts
    if len(texts.data) > MAX_DOCUMENT_BYTES and texts.lengths().max() > MAX_DOCUMENT_BYTES:
        raise LimitError(f"a text is larger than {MAX_DOCUMENT_BYTES >> 20} MiB: split it")
    return documents


def _column(texts: Any) -> Iterator[Any]:
    if isinstance(texts, str | bytes):
        raise InputError("this takes many texts: put one in a list, or call classify")
    if isinstance(texts, Mapping):
        if len(texts) != 1 or isinstance(column := next(iter(texts.values())), str):
            raise InputError("this is a mapping: pass the column with the texts, or its values()")
        return _column(column)
    shape = list(getattr(texts, "shape", ()))
    if len(shape) == 2:
        if shape[1] != 1:
            raise InputError(f"this table has {shape[1]} columns: pass the one with the texts")
        texts = np.asarray(texts, object)[:, 0]
    return iter(texts.to_pylist() if hasattr(texts, "to_pylist") else texts)


def _missing(value: object, number: int) -> str:
    """None, NaN and pandas' NA are empty texts."""
    if value is None or repr(value) in ("nan", "np.float64(nan)", "<NA>"):
        return ""
    raise InputError(f"text {number} is of type {type(value).__name__}, not str")
