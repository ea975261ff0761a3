"""The three stages, chained. Python, the command line and the workers all call these."""

from dataclasses import replace
from functools import cached_property

from topicwalk.annotate.keywords import Keywords
from topicwalk.backends import CHUNK_SIZES, Annotator, Extractor, GraphSource, back_end
from topicwalk.batch import Categorized, Documents, Mentions
from topicwalk.options import Options
from topicwalk.pack import Pack, open_pack
from topicwalk.pack.graph import Graph
from topicwalk.results import Result
from topicwalk.topics.choice import chosen_topics
from topicwalk.topics.definitions import TopicList
from topicwalk.topics.resolved import ResolvedTopic, resolve_topics
from topicwalk.vectorize.vectorizer import Vectorizer


class Pipeline:
    """A stage is set up when first used, so a worker loads only its own. Safe across threads."""

    def __init__(self, options: Options, pack: Pack | None = None) -> None:
        self.options = options
        self.pack = pack or open_pack(options.pack)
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
    def vectorizer(self) -> Vectorizer:
        graph = self.graph
        if self._vectorizer is None or self._vectorizer.graph is not graph:
            self._vectorizer = Vectorizer(self.options, self.pack, graph, self._resolve(graph))
        return self._vectorizer

    def annotate(self, documents: Documents) -> Mentions:
        mentions = self._keywords.apply(self._annotator.annotate(documents.texts), documents.texts)
        return mentions if self._needs_spans else replace(mentions, spans=mentions.spans[:0])

    def extract(self, mentions: Mentions) -> Categorized:
        return self._extractor.extract(mentions)

    def vectorize(self, batch: Categorized, documents: Documents) -> list[Result]:
        """Reads the documents' texts only to explain."""
        return self.vectorizer.results(batch, documents)

    def run(self, documents: Documents) -> list[Result]:
        return self.vectorize(self.extract(self.annotate(documents)), documents)

    def _resolve(self, graph: Graph) -> list[ResolvedTopic]:
        if self._resolved is None or self._resolved[0] is not graph:
            topics = resolve_topics(self._chosen, self.pack, graph, self.options.method)
            self._resolved = graph, topics
        return self._resolved[1]

    @cached_property
    def _chosen(self) -> TopicList:
        return chosen_topics(self.options, self.pack)

    @cached_property
    def _needs_spans(self) -> bool:
        return self.options.explain or any(topic.exclude.entries() for topic in self._chosen.topics)

    @cached_property
    def _keywords(self) -> Keywords:
        return Keywords(self._chosen, self.pack)

    @cached_property
    def _annotator(self) -> Annotator:
        words = self.options.method == "weighted"
        return back_end("annotator", self.options.annotator)(self.pack, words)

    @cached_property
    def _extractor(self) -> Extractor:
        return back_end("extractor", self.options.extractor)(self.pack)

    @cached_property
    def _graphs(self) -> GraphSource:
        return back_end("vectorizer", self.options.vectorizer)(self.pack)
