"""Which mentions count for nothing in one topic, because it excludes them."""

from typing import NamedTuple

import numpy as np

from topicwalk.annotate.spans import Cover
from topicwalk.batch import KINDS, Categorized, Kind
from topicwalk.csr import Csr, offsets_of
from topicwalk.topics.resolved import ResolvedTopic


class Vetoes(NamedTuple):
    """`pairs` packs a mention's position with a topic. `cells` is documents by those topics."""

    pairs: dict[Kind, np.ndarray]
    cells: Csr

    def applied(self, kind: Kind, items: Csr, cells: Csr) -> Csr:
        """Itemized credit for some cells, without what is vetoed."""
        pairs = _packed(items.targets, cells.targets[items.sources()])
        return items.where(~np.isin(pairs, self.pairs[kind]))


class Exclusions:
    def __init__(self, topics: list[ResolvedTopic]) -> None:
        excluded = enumerate(topic.exclude for topic in topics)
        self._phrases = {at: each for at, each in excluded if each.articles or each.keywords}

    def vetoes(self, batch: Categorized) -> Vetoes | None:
        if not self._phrases:
            return None
        mentions, articles, keywords = batch.mentions, batch.ids("articles"), batch.ids("keywords")
        parts: dict[Kind, list[np.ndarray]] = {kind: [np.empty(0, np.int64)] for kind in KINDS}
        for topic, excluded in self._phrases.items():
            marks = np.isin(articles, excluded.articles), np.isin(keywords, excluded.keywords)
            if cover := Cover(mentions, *marks):
                for kind in KINDS:
                    parts[kind].append(_packed(np.flatnonzero(cover.holds(mentions[kind])), topic))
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
