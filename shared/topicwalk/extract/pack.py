"""The extractor that needs only the pack."""

from dataclasses import replace

import numpy as np

from topicwalk.batch import Categorized, Mentions
from topicwalk.csr import Csr
from topicwalk.jit import kernel
from topicwalk.pack import Pack
from topicwalk.sparse import distinct


@kernel
def _categories(articles: np.ndarray, memberships: Csr) -> tuple[np.ndarray, np.ndarray]:
    offsets = np.zeros(len(articles) + 1, np.int64)
    for at, article in enumerate(articles):
        count = (
            memberships.offsets[article + 1] - memberships.offsets[article] if article >= 0 else 0
        )
        offsets[at + 1] = offsets[at] + count
    targets = np.empty(offsets[-1], np.int32)
    for at, article in enumerate(articles):
        for item in range(offsets[at + 1] - offsets[at]):
            targets[offsets[at] + item] = memberships.targets[memberships.offsets[article] + item]
    return offsets, targets


class PackExtractor:
    def __init__(self, pack: Pack) -> None:
        self._pack = pack

    def extract(self, mentions: Mentions) -> Categorized:
        nodes = mentions.articles.nodes
        articles, places = distinct(nodes.targets)
        local = mentions.articles._replace(nodes=nodes._replace(targets=places))
        categories = Csr(*_categories(articles, self._pack.memberships))
        unknown = {"articles": len(mentions.names)} if mentions.names else {}
        return Categorized(replace(mentions, articles=local), articles, categories, [], unknown)
