"""The three stages, chained. Python, the command line and the workers all call these."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from topicwalk.annotate.annotation import annotate
from topicwalk.backends import CHUNK_SIZES, Annotator, Extractor, GraphSource, back_end
from topicwalk.batch import Categorized, Documents, Mentions, Occurrences
from topicwalk.options import STARTER, Options
from topicwalk.pack import Pack, open_pack
from topicwalk.pack.graph import Graph
from topicwalk.results import Result
from topicwalk.topics.choice import chosen_topics
from topicwalk.topics.definitions import TopicList
from topicwalk.topics.keywords import Keywords
from topicwalk.topics.learned import LearnedModel
from topicwalk.topics.resolved import ResolvedTopic, resolve_topics
from topicwalk.topics.tree import Tree
from topicwalk.topics.tree_resolved import resolve_tree
from topicwalk.vectorize.scorer import Measure
from topicwalk.vectorize.vectorizer import Classified, Vectorizer


class Measured(NamedTuple):
    """Documents by columns for each measure that was asked for, and the documents that failed."""

    tables: list[np.ndarray]
    errors: dict[int, str]


class Pipeline:
    """A stage is set up when first used, so a worker loads only its own. Safe across threads."""

    def __init__(
        self, options: Options, pack: Pack | None = None, model: LearnedModel | None = None
    ) -> None:
        """`pack` and `model` stand in for the ones that the options name."""
        if model is None and options.model is not None:
            model = LearnedModel.load(options.model)
        self.options, self.model = options, model
        self.pack = pack or open_pack(
            model.pack if model and options.pack == STARTER else options.pack
        )
        sizes = CHUNK_SIZES[options.annotator], CHUNK_SIZES[options.extractor]
        self.batch_bytes, self.batch_documents = min(sizes)
        self._resolved: tuple[Graph, list[ResolvedTopic]] | None = None
        self._vectorizer: Vectorizer | None = None

    @property
    def graph(self) -> Graph:
        return self._graphs.graph()

    @property
    def topics(self) -> list[ResolvedTopic]:
        """What each topic stands for. Raises TopicError for a name that stands for nothing."""
        return self._resolve(self.graph)

    @property
    def tree(self) -> Tree | None:
        """The shape of the topics, unless they are a flat list."""
        return self.chosen.tree

    @property
    def vectorizer(self) -> Vectorizer:
        graph = self.graph
        if self._vectorizer is None or self._vectorizer.graph is not graph:
            learned = (self.model, self.keywords.learned_rows) if self.model else None
            self._vectorizer = Vectorizer(
                self.options, self.pack, graph, self._resolve(graph), self.chosen, learned
            )
        return self._vectorizer

    def annotate(self, documents: Documents) -> Mentions:
        """With no more than the later stages need, since it may have to travel."""
        mentions = self._mentions(documents)
        return mentions if self._needs_spans else mentions.changed(Occurrences.without_spans)

    def extract(self, mentions: Mentions) -> Categorized:
        return self._extractor.extract(mentions)

    def vectorize(self, batch: Categorized, documents: Documents) -> Classified:
        """Reads the documents' texts only to quote them."""
        return self.vectorizer.classify(batch, documents)

    def categorize(self, documents: Documents) -> Categorized:
        return self.extract(self._mentions(documents))

    def classify(self, documents: Documents) -> Classified:
        return self.vectorize(self.categorize(documents), documents)

    def run(self, documents: Documents) -> list[Result]:
        return self.classify(documents).results

    def measure(self, documents: Documents, *measures: Measure) -> Measured:
        """Every topic's figures as arrays, in place of rows."""
        batch = self.categorize(documents)
        tables = self.vectorizer.tables(batch, measures)
        return Measured(tables, batch.mentions.errors | documents.errors)

    def _mentions(self, documents: Documents) -> Mentions:
        return annotate(documents.texts, self._annotator.annotate, self.keywords, self.pack)

    def _resolve(self, graph: Graph) -> list[ResolvedTopic]:
        if self._resolved is None or self._resolved[0] is not graph:
            resolve = resolve_tree if self.tree else resolve_topics
            topics = resolve(self.chosen, self.keywords, self.pack, graph, self.options.method)
            self._resolved = graph, topics
        return self._resolved[1]

    @cached_property
    def chosen(self) -> TopicList:
        if (model := self.model) is None:
            return chosen_topics(self.options, self.pack)
        options = replace(self.options, topics=model.topics, topic=model.topic, model=None)
        chosen, unnamed = chosen_topics(options, self.pack), set(model.unnamed)
        for topic in (topic for topic in chosen.topics if topic.name in unnamed):
            topic.unnamed, topic.other = True, False
        return chosen

    @cached_property
    def _needs_spans(self) -> bool:
        return self.options.with_entities or any(
            topic.exclude.entries() for topic in self.chosen.topics
        )

    @cached_property
    def keywords(self) -> Keywords:
        return Keywords(self.chosen, self.pack, self.model)

    @cached_property
    def _annotator(self) -> Annotator:
        return back_end("annotator", self.options.annotator)(self.pack, self.keywords, self.options)

    @cached_property
    def _extractor(self) -> Extractor:
        return back_end("extractor", self.options.extractor)(self.pack)

    @cached_property
    def _graphs(self) -> GraphSource:
        return back_end("vectorizer", self.options.vectorizer)(self.pack)
