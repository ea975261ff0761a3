"""The graph as evidence: a word or article gives to the topics that its categories lie in."""

import functools
from collections.abc import Iterator

import numpy as np

from topicwalk.batch import Categorized, Kind
from topicwalk.csr import Csr
from topicwalk.jit import kernel
from topicwalk.pack import Pack
from topicwalk.pack.graph import Graph
from topicwalk.topics.resolved import ResolvedTopic
from topicwalk.vectorize import membership, weighting
from topicwalk.vectorize.evidence.row_cache import RowCache
from topicwalk.vectorize.evidence.source import TableCredit
from topicwalk.vectorize.scorer import Reason, by_path, for_pairs
from topicwalk.vectorize.tables import walked
from topicwalk.vectorize.weighed import Weighed

_COMMON_WORDS, _BLOCK_WORDS = 40_000, 1_000


@kernel
def _credit(
    categories: tuple[np.ndarray, np.ndarray, np.ndarray],
    memberships: tuple[np.ndarray, np.ndarray, np.ndarray],
    maintenance: np.ndarray,
    factors: np.ndarray,
    fixed_weight: float,
    faintest: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Nodes by topics, and in a last column each node's weight: its categories', unless fixed."""
    starts, members, parts = categories
    member_starts, topics, values = memberships
    width, room = factors.shape[1], 0
    for node in range(len(starts) - 1):
        terms = 0
        for category in members[starts[node] : starts[node + 1]]:
            terms += member_starts[category + 1] - member_starts[category]
        room += min(terms, width) + 1
    offsets = np.zeros(len(starts), np.int64)
    columns, credit = np.empty(room + 1, np.int32), np.empty(room + 1, np.float32)
    sums, end = np.zeros(width, np.float32), 0
    for node in range(len(starts) - 1):
        total, met = np.float32(0), end
        for at in range(starts[node], starts[node + 1]):
            if not maintenance[members[at]]:
                part = parts[at] if len(parts) else np.float32(1)
                total += part
                for item in range(member_starts[members[at]], member_starts[members[at] + 1]):
                    columns[met], before = topics[item], sums[topics[item]]
                    sums[topics[item]] += part * values[item]
                    met += before == 0 and sums[topics[item]] > 0
        weight = fixed_weight or total
        for at in range(end, met):
            topic = columns[at]
            affinity, sums[topic] = sums[topic] / total, 0
            if affinity >= faintest:
                given = np.log1p(affinity * factors[0, topic]) * factors[1, topic]
                columns[end], credit[end] = topic, weight * given
                end += 1
        if total > 0:
            columns[end], credit[end] = width, weight
            end += 1
        offsets[node + 1] = end
    return offsets, columns[:end], credit[:end]


@kernel
def _strongest(categories: Csr, table: Csr, nodes: np.ndarray, topics: np.ndarray) -> np.ndarray:
    """For each pair, the node's category that gives the topic most."""
    found = np.full(len(nodes), -1, np.int32)
    for pair in range(len(nodes)):
        most = 0.0
        for at in range(categories.offsets[nodes[pair]], categories.offsets[nodes[pair] + 1]):
            category = categories.targets[at]
            part = categories.weights[at] if len(categories.weights) else 1.0
            if part <= most:
                continue
            for item in range(table.offsets[category], table.offsets[category + 1]):
                given = part * table.weights[item]
                if table.targets[item] == topics[pair] and given > most:
                    found[pair], most = category, given
    return found


class Memberships:
    """How far each category belongs to each topic, and by which way."""

    def __init__(self, pack: Pack, graph: Graph, topics: list[ResolvedTopic]) -> None:
        self.graph, self._topics = graph, topics
        key = ("weighted", [(topic.include.seeds, topic.exclude.seeds) for topic in topics])
        *table, self._vias, masses = walked(graph, key, lambda: self._walk(pack))
        self.table = Csr(*table)
        masses = masses / [topic.include.parts for topic in topics]
        self.article_factors, self.word_factors = map(weighting.topic_factors, masses)
        self._reason = functools.lru_cache(200_000)(self._find_reason)

    def _walk(self, pack: Pack) -> tuple[np.ndarray, ...]:
        """The memberships, and each topic's share of all articles and of all words."""
        *table, vias = membership.memberships(self.graph, self._topics)
        known = Csr(*table).head(pack.graph.size)
        masses = [
            np.bincount(known.targets, known.weights * mass[known.sources()], len(self._topics))
            for mass in (pack.article_mass, pack.word_mass)
        ]
        return *table, vias, np.array(masses, np.float64)

    def credit(self, categories: Csr, factors: np.ndarray, weight: float = 0.0) -> Csr:
        table, maintenance = tuple(self.table), self.graph.maintenance
        return Csr(
            *_credit(tuple(categories), table, maintenance, factors, weight, weighting.FAINTEST)
        )

    def reasons(self, categories: Csr, nodes: np.ndarray, topics: np.ndarray) -> np.ndarray:
        pairs, repeats = np.unique(nodes.astype(np.int64) << 32 | topics, return_inverse=True)
        nodes, topics = np.divmod(pairs, 1 << 32)
        strongest = _strongest(categories, self.table, nodes, topics)
        return for_pairs(self._reason, strongest, topics)[repeats]

    def _find_reason(self, category: int, topic: int) -> Reason:
        path = []
        while category >= 0:
            path.append(category)
            place = np.searchsorted(self.table.row(category), topic)
            category = int(self._vias[self.table.offsets[category] + place])
        own = self._topics[topic]
        return by_path(own.name, self.graph, path, path[-1] in own.include.whole)


class ArticleGraph:
    """The extractor gives an article's categories, so their credit is found for each batch."""

    kind: Kind = "articles"
    channel = weighting.GRAPH

    def __init__(self, pack: Pack, memberships: Memberships) -> None:
        self._memberships, self._weight = memberships, weighting.article_weight(pack)

    def credit(self, weighed: Weighed) -> TableCredit:
        batch, mentions = weighed.batch, weighed.mentions(self.kind)
        factors, weight = self._memberships.article_factors, self._weight
        return TableCredit(mentions, self._memberships.credit(batch.categories, factors, weight))

    def reasons(self, batch: Categorized, mentions: np.ndarray, topics: np.ndarray) -> np.ndarray:
        nodes = batch.mentions.articles.nodes.targets[mentions]
        return self._memberships.reasons(batch.categories, nodes, topics)


class WordGraph:
    """The pack gives a word's categories, so their credit is found once."""

    kind: Kind = "words"
    channel = weighting.GRAPH

    def __init__(self, pack: Pack, memberships: Memberships) -> None:
        self._words, self._vectors, self._memberships = pack.words, pack.vectors, memberships
        self._cache = RowCache(pack.words.size, self._rows, self._commonest())

    def _commonest(self) -> Iterator[np.ndarray]:
        order = np.argsort(-self._vectors.frequencies)[:_COMMON_WORDS]
        for start in range(0, len(order), _BLOCK_WORDS):
            yield order[start : start + _BLOCK_WORDS]

    def _rows(self, words: np.ndarray) -> Csr:
        categories = self._memberships.graph.present(self._words.take(words))
        credit = self._memberships.credit(categories, self._memberships.word_factors)
        if self._vectors.dimensions:
            factors = weighting.word_factors(categories.sums(), self._vectors.of(words))
            credit = credit._replace(weights=credit.weights * factors.repeat(credit.lengths()))
        return credit

    def credit(self, weighed: Weighed) -> TableCredit:
        mentions = weighed.mentions(self.kind)
        table, rows = self._cache.rows(mentions.targets)
        return TableCredit(Csr(mentions.offsets, rows, mentions.weights), table)

    def reasons(self, batch: Categorized, mentions: np.ndarray, topics: np.ndarray) -> np.ndarray:
        return self._memberships.reasons(self._words, batch.ids("words")[mentions], topics)
