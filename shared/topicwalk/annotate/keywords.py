"""What a topics file adds to any annotator's mentions, and what it blocks."""

import numpy as np

from topicwalk.annotate.spans import merged, within, without
from topicwalk.batch import Mentions
from topicwalk.csr import Csr
from topicwalk.pack import Pack
from topicwalk.strings import Strings
from topicwalk.text.lexicon import lexicon_of
from topicwalk.text.occurrences import occurrences
from topicwalk.topics.definitions import TopicList
from topicwalk.topics.resolved import find_articles, keyword_nodes


class Keywords:
    """Keywords are found beside the pack's phrases, so one topic's never change another's view."""

    def __init__(self, topics: TopicList, pack: Pack) -> None:
        self._pack = pack
        phrases = topics.keywords()
        self._lexicon = (
            lexicon_of(Strings.from_list(phrases), pack.alphabet)[0] if phrases else None
        )
        nodes = keyword_nodes(topics, pack)
        self._blocked = find_articles(topics.blocked.articles, pack)
        self._blocked += [nodes[phrase] for phrase in topics.blocked.phrases]

    def apply(self, mentions: Mentions, texts: Strings) -> Mentions:
        if self._lexicon is not None:
            found, spans = occurrences(texts, self._pack.alphabet, self._lexicon)
            weights = np.ones(len(spans), np.float32)
            nodes = Csr(found.offsets, found.targets + self._pack.first_keyword, weights)
            mentions = merged(mentions, Mentions(nodes, spans))
        if self._blocked:
            blocked = np.isin(mentions.nodes.targets, self._blocked)
            mentions = without(mentions, within(mentions, blocked))
        return mentions
