"""The method `weighted`: add up what each article and word says for each topic."""

import numpy as np

from topicwalk.annotate.spans import within
from topicwalk.batch import Categorized
from topicwalk.csr import Csr
from topicwalk.jit import kernel
from topicwalk.pack import Pack
from topicwalk.pack.graph import Graph
from topicwalk.topics.resolved import ResolvedTopic
from topicwalk.vectorize import membership, weighting
from topicwalk.vectorize.sparse import added, grouped, product, shares
from topicwalk.vectorize.tables import walked
from topicwalk.vectorize.tally import Tally


@kernel
def _spread(
    categories: tuple[np.ndarray, np.ndarray, np.ndarray],
    nodes: np.ndarray,
    first_word: int,
    maintenance: np.ndarray,
    article_weight: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Each node's shares in its topical categories, and how telling the node is."""
    offsets, targets, weights = categories
    parts, says = np.zeros(len(targets), np.float32), np.zeros(len(nodes), np.float32)
    for node in range(len(nodes)):
        total = np.float32(0)
        for at in range(offsets[node], offsets[node + 1]):
            parts[at] = 0 if maintenance[targets[at]] else weights[at]
            total += parts[at]
        if total > 0:
            for at in range(offsets[node], offsets[node + 1]):
                parts[at] /= total
            says[node] = article_weight if nodes[node] < first_word else total
    return parts, says


@kernel
def _damp(
    mentions: tuple[np.ndarray, np.ndarray, np.ndarray], says: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each mention's weight, so that n of one node count as the root of n; and each text's sum."""
    offsets, targets, weights = mentions
    damped, lengths = np.empty_like(weights), np.zeros(len(offsets) - 1, np.float32)
    repeats = np.zeros(len(says), np.float32)
    for text in range(len(lengths)):
        length = 0.0
        for at in range(np.uint64(offsets[text]), np.uint64(offsets[text + 1])):
            node = np.uint32(targets[at])
            before = repeats[node]
            repeats[node] = before + np.float32(1)
            damped[at] = weights[at] / (np.sqrt(repeats[node]) + np.sqrt(before))
            length += damped[at] * says[node]
        lengths[text] = length
        for node in targets[offsets[text] : offsets[text + 1]]:
            repeats[node] = 0
    return damped, lengths


@kernel
def _strongest(categories: Csr, table: Csr, nodes: np.ndarray, topics: np.ndarray) -> np.ndarray:
    """For each pair, the node's category that gives the topic most, or -1."""
    found = np.full(len(nodes), -1, np.int32)
    latest = np.full(len(categories.offsets) * 4, -1, np.int32)  # Most pairs come many times.
    for pair in range(len(nodes)):
        cell = nodes[pair] * 4 + topics[pair] % 4
        if latest[cell] >= 0 and topics[latest[cell]] == topics[pair]:
            found[pair] = found[latest[cell]]
            continue
        latest[cell], most = pair, 0.0
        for at in range(categories.offsets[nodes[pair]], categories.offsets[nodes[pair] + 1]):
            category = categories.targets[at]
            if categories.weights[at] <= most:
                continue
            for item in range(table.offsets[category], table.offsets[category + 1]):
                given = categories.weights[at] * table.weights[item]
                if table.targets[item] == topics[pair] and given > most:
                    found[pair], most = category, given
    return found


def mention_weights(
    batch: Categorized, pack: Pack, graph: Graph
) -> tuple[Csr, Csr, np.ndarray, np.ndarray]:
    """Documents by nodes, nodes by categories, each node's say, and each document's weight."""
    parts, says = _spread(
        tuple(batch.categories),
        batch.nodes,
        pack.first_word,
        graph.maintenance,
        weighting.ARTICLE_WEIGHT,
    )
    damped, lengths = _damp(tuple(batch.mentions.nodes), says)
    items = Csr(*batch.mentions.nodes[:2], damped)
    return items, Csr(*batch.categories[:2], parts), says, lengths


class WeightedScorer:
    def __init__(self, pack: Pack, graph: Graph, topics: list[ResolvedTopic]) -> None:
        self._pack, self._graph = pack, graph
        self.columns = [topic.name for topic in topics]
        key = ("weighted", [(topic.include.seeds, topic.exclude.seeds) for topic in topics])
        *table, self._vias, masses = walked(graph, key, lambda: self._walk(topics))
        self._table = Csr(*table)
        self._gains, self._scales = weighting.topic_gains(masses), weighting.topic_scales(masses)
        outright = sorted({(n, at) for at, topic in enumerate(topics) for n in topic.include.nodes})
        self._outright = np.array(outright, np.int32).reshape(-1, 2).T
        self._excluded = {at: t.exclude.nodes for at, t in enumerate(topics) if t.exclude.nodes}

    def _walk(self, topics: list[ResolvedTopic]) -> tuple[np.ndarray, ...]:
        """The memberships, and each topic's share of all articles and of all words."""
        *table, vias = membership.memberships(self._graph, topics)
        known = Csr(*table).head(self._pack.graph.size)
        masses = [
            np.bincount(
                known.targets, known.weights * np.repeat(mass, known.lengths()), len(topics)
            )
            for mass in (self._pack.article_mass, self._pack.word_mass)
        ]
        return *table, vias, np.array(masses, np.float64)

    def tally(self, batch: Categorized) -> Tally:
        items, categories, says, lengths = mention_weights(batch, self._pack, self._graph)
        credit = self._credit(batch.nodes, categories, says)
        if self._excluded:
            items, credit = self._exclude(batch, items, credit)
        totals = product(items, credit, len(self.columns))
        scores = shares(Csr(*totals[:2], weighting.sharpened(totals.weights))).weights
        relevances = weighting.relevance(totals.weights, lengths.repeat(totals.lengths()))
        return Tally(items, credit, np.arange(len(items.targets)), totals, scores, relevances)

    def _credit(self, nodes: np.ndarray, categories: Csr, says: np.ndarray) -> Csr:
        """Nodes by topics: what one mention gives."""
        affinity = product(categories, self._table, len(self.columns))
        rows = affinity.sources()
        is_word = (nodes >= self._pack.first_word).astype(np.int32)
        given = self._evidence(affinity.weights, is_word[rows], affinity.targets)
        credit = Csr(*affinity[:2], given * says[rows]).where(
            affinity.weights >= weighting.FAINTEST
        )
        return self._add_outright(nodes, credit) if self._outright.size else credit

    def _evidence(
        self, affinities: np.ndarray, is_word: np.ndarray | int, topics: np.ndarray
    ) -> np.ndarray:
        places = is_word * len(self.columns) + topics
        return weighting.evidence(affinities, self._gains.take(places)) * self._scales.take(places)

    def _add_outright(self, nodes: np.ndarray, credit: Csr) -> Csr:
        """A node that a topic names is as good evidence as there can be."""
        named, topics = self._outright
        order = np.argsort(nodes)
        places = np.searchsorted(nodes[order], named)
        present = np.append(nodes[order], -1)[places] == named
        offsets, by_row = grouped(order[places[present]], len(nodes))
        topics = topics[present][by_row]
        given = self._evidence(np.ones(len(topics), np.float32), 1, topics)
        return added(credit, Csr(offsets, topics, given), len(self.columns))

    def _exclude(self, batch: Categorized, items: Csr, credit: Csr) -> tuple[Csr, Csr]:
        """What lies inside an excluded phrase gets a row of its own, without that topic."""
        nodes = batch.nodes[items.targets]
        width, vetoes = len(self.columns), []
        for topic, excluded in self._excluded.items():
            silenced = np.flatnonzero(within(batch.mentions, np.isin(nodes, excluded)))
            vetoes.append(silenced * width + topic)
        pairs = np.concatenate(vetoes)
        mentions = np.unique(pairs // width)
        copies = credit.take(items.targets[mentions])
        copies = copies.where(~np.isin(mentions[copies.sources()] * width + copies.targets, pairs))
        targets = items.targets.copy()
        targets[mentions] = credit.size + np.arange(len(mentions))
        return items._replace(targets=targets), credit.followed_by(copies)

    def sources(
        self, batch: Categorized, mentions: np.ndarray, items: np.ndarray, columns: np.ndarray
    ) -> np.ndarray:
        nodes = batch.mentions.nodes.targets[mentions]
        return _strongest(batch.categories, self._table, nodes, columns)

    def path(self, category: int, column: int) -> list[int]:
        path = []
        while category >= 0:
            path.append(category)
            place = np.searchsorted(self._table.row(category), column)
            category = int(self._vias[self._table.offsets[category] + place])
        return path
