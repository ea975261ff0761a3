"""The topic model: all that the method `weighted` knows before it sees a document."""

import numpy as np

from topicwalk.pack import Pack
from topicwalk.pack.graph import Graph
from topicwalk.topics.learned import LearnedModel
from topicwalk.topics.resolved import ResolvedTopic
from topicwalk.topics.wording import KEYWORD
from topicwalk.vectorize.evidence.graph import ArticleGraph, Memberships, WordGraph
from topicwalk.vectorize.evidence.learned import LearnedVectors, LearnedWords
from topicwalk.vectorize.evidence.own_words import OwnWords
from topicwalk.vectorize.evidence.source import Source
from topicwalk.vectorize.evidence.vectors import Vectors
from topicwalk.vectorize.exclusions import Exclusions
from topicwalk.vectorize.learned_weighting import Learned
from topicwalk.vectorize.weighting import CHANNELS, KEYWORDS, LEARNED_WORDS, NAME_WORDS, mixture_for


class TopicModel:
    def __init__(
        self,
        pack: Pack,
        graph: Graph,
        topics: list[ResolvedTopic],
        learned: tuple[LearnedModel, np.ndarray] | None = None,
    ) -> None:
        """`learned` comes with its row for each keyword."""
        self.vectors = pack.vectors
        self.names = names = [topic.name for topic in topics]
        memberships = Memberships(pack, graph, topics)
        self.sources: list[Source] = [WordGraph(pack, memberships), ArticleGraph(pack, memberships)]
        if any(topic.direction.any() for topic in topics):
            self.sources.append(Vectors(pack, topics))
        if any(exact := [topic.exact for topic in topics]):
            self.sources.append(OwnWords("keywords", names, exact, KEYWORDS))
        if any(known := [topic.known for topic in topics]):
            self.sources.append(OwnWords("keywords", names, known, NAME_WORDS))
        if any(articles := [dict.fromkeys(topic.include.articles, KEYWORD) for topic in topics]):
            self.sources.append(OwnWords("articles", names, articles, KEYWORDS))
        self.exclusions = Exclusions(pack, graph, topics)
        self.mixture = mixture_for(topics, memberships.word_factors[1])
        self.learned, self.channels = None, LEARNED_WORDS
        if learned:
            model, rows = learned
            model.check_fits(pack, names)
            self.sources += [
                LearnedWords(model, rows),
                *[LearnedVectors(model)] * bool(model.space),
            ]
            self.learned, self.channels = Learned(model, self.mixture.others), CHANNELS
