"""Which mentions count for nothing in one topic, because it excludes them."""

from typing import NamedTuple

import numpy as np

from topicwalk.annotate.spans import Cover
from topicwalk.batch import KINDS, Categorized, Kind
from topicwalk.csr import Csr, offsets_of
from topicwalk.pack import Pack
from topicwalk.pack.graph import Graph
from topicwalk.sparse import distinct
from topicwalk.topics.resolved import ResolvedTopic
from topicwalk.vectorize.membership import cut_out

_CUT_SHARE = 0.25  # A word that lies so far in the excluded categories is excluded too.


class Vetoes(NamedTuple):
    """`pairs` packs a mention's position with a topic. `cells` is documents by those topics."""

    pairs: dict[Kind, np.ndarray]
    cells: Csr

    def applied(self, kind: Kind, items: Csr, cells: Csr) -> Csr:
        """Itemized credit for some cells, without what is vetoed."""
        pairs = _packed(items.targets, cells.targets[items.sources()])
        return items.where(~np.isin(pairs, self.pairs[kind]))


class Exclusions:
    """What lies inside an excluded phrase or article, and the words of excluded categories."""

    def __init__(self, pack: Pack, graph: Graph, topics: list[ResolvedTopic]) -> None:
        self._words = pack.words
        self._phrases = {
            at: (topic.exclude.articles, topic.excluded_keywords)
            for at, topic in enumerate(topics)
            if topic.exclude.articles or topic.excluded_keywords
        }
        # The graph leaves those categories out by itself, but the vectors know nothing of them.
        cutting = [at for at, t in enumerate(topics) if t.exclude.seeds and t.direction.any()]
        self._cut = dict(zip(cutting, cut_out(graph, [topics[at] for at in cutting]), strict=True))

    def vetoes(self, batch: Categorized) -> Vetoes | None:
        if not (self._phrases or self._cut):
            return None
        mentions, articles, keywords = batch.mentions, batch.ids("articles"), batch.ids("keywords")
        parts: dict[Kind, list[np.ndarray]] = {kind: [np.empty(0, np.int64)] for kind in KINDS}
        for topic, excluded in self._phrases.items():
            if cover := Cover(
                mentions, np.isin(articles, excluded[0]), np.isin(keywords, excluded[1])
            ):
                for kind in KINDS:
                    parts[kind].append(_packed(np.flatnonzero(cover.holds(mentions[kind])), topic))
        if self._cut:
            words, places = distinct(batch.ids("words"))
            categories = self._words.take(words)
            least = _CUT_SHARE * categories.sums()
            for topic, cut in self._cut.items():
                inside = categories.where(np.isin(categories.targets, cut)).sums() > least
                parts["words"].append(_packed(np.flatnonzero(inside[places]), topic))
        pairs = {kind: np.concatenate(parts[kind]) for kind in KINDS}
        places = [
            _packed(mentions[kind].nodes.sources()[pairs[kind] >> 32], pairs[kind] & 0xFFFFFFFF)
            for kind in KINDS
        ]
        documents, topics = np.divmod(np.unique(np.concatenate(places)), 1 << 32)
        offsets = offsets_of(np.bincount(documents, minlength=len(mentions)))
        return Vetoes(pairs, Csr(offsets, topics.astype(np.int32)))


def _packed(rows: np.ndarray, topics: np.ndarray | int) -> np.ndarray:
    return rows.astype(np.int64) << 32 | topics
