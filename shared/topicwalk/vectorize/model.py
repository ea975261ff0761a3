"""The topic model: all that the method `weighted` knows before it sees a document."""

from topicwalk.batch import KINDS
from topicwalk.pack import Pack
from topicwalk.pack.graph import Graph
from topicwalk.topics.resolved import ResolvedTopic
from topicwalk.vectorize.evidence.graph import ArticleGraph, Memberships, WordGraph
from topicwalk.vectorize.evidence.own_words import OwnWords
from topicwalk.vectorize.evidence.source import Source
from topicwalk.vectorize.exclusions import Exclusions


class TopicModel:
    def __init__(self, pack: Pack, graph: Graph, topics: list[ResolvedTopic]) -> None:
        self.names = [topic.name for topic in topics]
        memberships = Memberships(pack, graph, topics)
        self.sources: list[Source] = [WordGraph(pack, memberships), ArticleGraph(memberships)]
        self.sources += filter(None, (OwnWords(k, topics, memberships.word_factors) for k in KINDS))
        self.exclusions = Exclusions(topics)
