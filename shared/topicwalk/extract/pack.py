"""The extractor that needs only the pack."""

import numpy as np

from topicwalk.batch import Categorized, Mentions, Occurrences
from topicwalk.csr import Csr
from topicwalk.jit import kernel
from topicwalk.pack import Pack
from topicwalk.sparse import distinct


@kernel
def _categories(
    articles: np.ndarray, starts: np.ndarray, members: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    offsets = np.zeros(len(articles) + 1, np.int64)
    for at, article in enumerate(articles):
        offsets[at + 1] = offsets[at] + (
            starts[article + 1] - starts[article] if article >= 0 else 0
        )
    targets = np.empty(offsets[-1], np.int32)
    for at, article in enumerate(articles):
        for item in range(offsets[at + 1] - offsets[at]):
            targets[offsets[at] + item] = members[starts[article] + item]
    return offsets, targets


class PackExtractor:
    def __init__(self, pack: Pack) -> None:
        self._pack = pack

    def extract(self, mentions: Mentions) -> Categorized:
        (offsets, nodes, weights), spans = mentions.articles
        articles, places = distinct(nodes)
        local = Occurrences(Csr(offsets, places, weights), spans)
        categories = Csr(*_categories(articles, *self._pack.memberships[:2]))
        unknown = {"articles": len(mentions.names)} if mentions.names else {}
        return Categorized(mentions.with_articles(local), articles, categories, [], unknown)
