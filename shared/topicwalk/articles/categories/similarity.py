"""The categorized articles that are most like a given one, and how alike they all are."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from topicwalk.articles import spelling
from topicwalk.articles.categories.index import IN, MAX_NEIGHBOURS, OUT, Index, lengths_of
from topicwalk.csr import Csr, offsets_of
from topicwalk.jit import leaf
from topicwalk.strings import Strings
from topicwalk.text.alphabet import BASE
from topicwalk.text.index import Numbering

PEERS = 96
BATCH = 32  # Queries at once. Their tables of cosines stay in the processor's cache.
_TITLE_SHARE = 0.25


@dataclass(frozen=True)
class Queries:
    """Articles to place. `links` is coded as in the index, and `articles` is -1 for a new one."""

    articles: np.ndarray
    titles: list[str]
    links: Csr

    @staticmethod
    def batches(articles: np.ndarray, titles: Strings, index: Index) -> Iterator["Queries"]:
        for start in range(0, len(articles), BATCH):
            part = articles[start : start + BATCH]
            yield Queries(part, titles.take(part).to_list(), index.neighbours.take(part))

    def __len__(self) -> int:
        return len(self.articles)

    def as_drafts(self) -> "Queries":
        """The same articles before anything linked to them."""
        coded, own = self.links.targets, self.articles[self.links.sources()]
        links = Csr(self.links.offsets, coded & ~IN).where((coded & OUT > 0) & (coded >> 2 != own))
        return Queries(self.articles, self.titles, links)


@leaf
def _spread(
    rows: Csr, shift: int, ids: np.ndarray, weights: np.ndarray, scores: np.ndarray, found: Csr
) -> None:
    """Add each row's weight to its targets' scores, and list the new targets in `found`."""
    size = found.offsets[1]
    for at in range(len(ids)):
        for entry in range(rows.offsets[ids[at]], rows.offsets[ids[at] + 1]):
            article = rows.targets[entry] >> shift
            found.targets[size] = article
            size += scores[article] == 0
            scores[article] += weights[at]
    found.offsets[1] = size


def find_peers(index: Index, queries: Queries) -> np.ndarray:
    """`PEERS` articles for each query, padded with -1, and never the query's own."""
    scores = np.zeros(len(index.lengths), np.float32)  # Only the pages that are touched cost.
    keys = spelling.hash_features(queries.titles)
    stems = Csr(keys.offsets, index.buckets(keys.targets))
    stems = stems.where(spelling.kinds_of(keys.targets) == spelling.PREFIX)
    peers = np.full((len(queries), PEERS), -1, np.int32)
    for query, own in enumerate(queries.articles.tolist()):
        linked, words = queries.links.row(query) >> 2, stems.row(query)
        room = 1 + (len(linked) + len(words)) * MAX_NEIGHBOURS
        found = Csr(np.zeros(2, np.int64), np.empty(room, np.int32))
        weights = np.square(index.rarity[linked, 0])
        _spread(index.neighbours, 2, linked, weights, scores, found)
        share = np.float32(_TITLE_SHARE * max(weights.sum(), 1))
        weights = np.square(index.title_rarity[words])
        _spread(index.namesakes, 0, words, weights * (share / (weights.sum() or 1)), scores, found)
        near = found.row(0)
        closeness = scores[near] / index.lengths[near]
        scores[near] = 0
        usable = (lengths_of(index.memberships, near) > 0) & (near != own)
        near, closeness = near[usable], closeness[usable]
        if len(near) > PEERS:
            near = near[np.argpartition(closeness, -PEERS)[-PEERS:]]
        peers[query, : len(near)] = near
    return peers


@leaf
def _compare(vectors: Csr, groups: np.ndarray, latest: np.ndarray, products: np.ndarray) -> None:
    """The dot products within each group of vectors, below the diagonal.

    Entries with the same feature are chained, so only the pairs that share one cost anything.
    `latest` is a table of three rows: each feature's last entry, and each entry's predecessor
    and owner. It starts as -1.
    """
    last, before, owners = latest[0], latest[1], latest[2]
    for group in range(len(groups)):
        for place in range(groups.shape[1]):
            vector, row = groups[group, place], products[group, place]
            for at in range(vectors.offsets[vector], vectors.offsets[vector + 1]):
                feature, weight = vectors.targets[at], vectors.weights[at]
                other = before[at] = last[feature]
                last[feature], owners[at] = at, place
                while other >= 0:
                    row[owners[other]] += weight * vectors.weights[other]
                    other = before[other]
        for vector in groups[group]:
            for at in range(vectors.offsets[vector], vectors.offsets[vector + 1]):
                last[vectors.targets[at]] = -1


def _cosines(features: Csr, groups: np.ndarray) -> np.ndarray:
    """For each group of rows, the cosine of each pair. Row -1 is empty."""
    lengths = features.lengths()
    norms = np.sqrt(np.bincount(features.sources(), np.square(features.weights), features.size))
    weights = features.weights / np.repeat(norms.astype(np.float32), lengths)
    ids = Numbering().add(features.targets.astype(np.uint64) * np.uint64(BASE))
    vectors = Csr(offsets_of(np.append(lengths, 0)), ids, weights)
    products = np.zeros((*groups.shape, groups.shape[1]), np.float32)
    _compare(vectors, groups % vectors.size, np.full((3, len(ids)), -1, np.int32), products)
    return products


def compare(index: Index, titles: Strings, queries: Queries, peers: np.ndarray) -> np.ndarray:
    """Cosines by respect, query and pair, below the diagonal. The query comes after its peers.

    The respects are all neighbours, out-links, in-links, the title's words and the title's form.
    """
    distinct, places = np.unique(peers[peers >= 0], return_inverse=True)
    groups = np.full((len(queries), PEERS + 1), -1)
    groups[:, :-1][peers >= 0] = places
    groups[:, -1] = len(distinct) + np.arange(len(queries))

    links = index.neighbours.take(distinct).followed_by(queries.links)
    others = links.targets >> 2
    rarity = index.rarity[others]
    respects = [
        Csr(links.offsets, others, rarity[:, column]).where(links.targets & directions > 0)
        for column, directions in enumerate((OUT | IN, OUT, IN))
    ]
    keys = spelling.hash_features(titles.take(distinct).to_list() + queries.titles)
    buckets = index.buckets(keys.targets)
    named = Csr(keys.offsets, buckets, index.title_rarity[buckets])
    of_form = spelling.kinds_of(keys.targets) >= spelling.FIRST
    respects += [named.where(~of_form), named.where(of_form)]
    return np.stack([_cosines(features, groups) for features in respects])
