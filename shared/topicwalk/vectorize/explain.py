"""Which phrases carried each topic, and by which categories."""

import functools
from collections.abc import Iterator
from itertools import islice
from operator import getitem

import numpy as np

from topicwalk.batch import Categorized
from topicwalk.csr import Csr
from topicwalk.jit import kernel
from topicwalk.pack import Pack
from topicwalk.pack.graph import Graph
from topicwalk.results import DECIMALS, Entity, Evidence
from topicwalk.strings import Strings
from topicwalk.vectorize.sparse import best
from topicwalk.vectorize.tally import Scorer, Tally


@kernel
def _phrases(offsets: np.ndarray, nodes: np.ndarray, spans: np.ndarray, size: int) -> np.ndarray:
    """For each mention, the first one in its document of the same phrase.

    An article, a word and a keyword on the same span are one phrase, known by the last of them.
    """
    firsts = np.empty(len(nodes), np.int32)
    seen = np.full(size, -1, np.int32)
    for text in range(len(offsets) - 1):
        start = offsets[text]
        while start < offsets[text + 1]:
            end = start + 1
            while end < offsets[text + 1] and spans[end, 0] == spans[start, 0]:
                if abs(spans[end, 1] - spans[start, 1]) > 1:  # "U.S." is "U.S" to a word.
                    break
                end += 1
            if seen[nodes[end - 1]] < offsets[text]:
                seen[nodes[end - 1]] = start
            firsts[start:end] = seen[nodes[end - 1]]
            start = end
    return firsts


@kernel
def _contributions(
    items: Csr, credit: Csr, phrases: np.ndarray, shown: Csr, mention_count: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A row for each shown topic of each document: the phrases that gave to it, and how much.

    A phrase is represented by the item that gave most.
    """
    offsets = np.zeros(len(shown.targets) + 1, np.int64)
    room = 16 * len(shown.targets) + 16
    leaders, amounts = np.empty(room, np.int32), np.empty(room, np.float64)
    places, largest = np.full(mention_count, -1, np.int64), np.empty(mention_count, np.float64)
    end = 0
    for text in range(len(shown.offsets) - 1):
        for topic in range(shown.offsets[text], shown.offsets[text + 1]):
            needed = end + items.offsets[text + 1] - items.offsets[text]
            while needed > len(leaders):
                leaders, amounts = np.append(leaders, leaders), np.append(amounts, amounts)
            for item in range(items.offsets[text], items.offsets[text + 1]):
                row, given = items.targets[item], 0.0
                for at in range(np.uint64(credit.offsets[row]), np.uint64(credit.offsets[row + 1])):
                    given += credit.weights[at] * (credit.targets[at] == shown.targets[topic])
                if given > 0:
                    given *= items.weights[item]
                    phrase = phrases[item]
                    if places[phrase] < offsets[topic]:
                        places[phrase], amounts[end], largest[phrase] = end, 0, 0
                        end += 1
                    amounts[places[phrase]] += given
                    if given > largest[phrase]:
                        leaders[places[phrase]], largest[phrase] = item, given
            offsets[topic + 1] = end
    return offsets, leaders[:end], amounts[:end]


def _objects(values: list) -> np.ndarray:
    return np.fromiter(values, object, len(values))


def _split(values: Iterator, offsets: np.ndarray) -> list[list]:
    return [list(islice(values, length)) for length in np.diff(offsets).tolist()]


class Explainer:
    def __init__(self, pack: Pack, graph: Graph, scorer: Scorer) -> None:
        self._pack, self._graph, self._scorer = pack, graph, scorer
        self._named_path = functools.lru_cache(200_000)(self._name_path)

    def explain(
        self, batch: Categorized, texts: Strings, tally: Tally, shown: Csr
    ) -> tuple[list[list[Entity]], list[list[Evidence]]]:
        """The entities of each document, and the evidence for each topic in `shown`.

        The weights of `shown` are what one unit of a topic's total adds to its score.
        """
        mentions = batch.mentions
        strings = _objects(texts.to_list())[mentions.nodes.sources()]

        def quote(places: np.ndarray) -> list[str]:
            starts, ends = (column[places].data for column in mentions.spans.T)
            return list(map(getitem, strings[places].flat, map(slice, starts, ends)))

        nodes = batch.nodes[mentions.nodes.targets]
        linked = np.flatnonzero(nodes < self._pack.first_word)
        titles = self._titles(nodes[linked], mentions.names)
        entities = map(Entity, *mentions.spans[linked].T.tolist(), quote(linked), titles)

        firsts = _phrases(*mentions.nodes[:2], mentions.spans, len(batch.nodes))
        given = Csr(
            *_contributions(tally.items, tally.credit, firsts[tally.mentions], shown, len(firsts))
        )
        _, order = best(given, 0)
        leaders, topics = given.targets[order], given.sources()
        places = tally.mentions[leaders]
        quoted = np.bincount(places, minlength=len(nodes)) > 0
        columns = shown.targets[topics]
        sources = self._scorer.sources(batch, places, tally.items.targets[leaders], columns)
        evidence = map(
            Evidence,
            _objects(quote(np.flatnonzero(quoted)))[quoted.cumsum()[places] - 1].flat,
            (given.weights[order] * shown.weights[topics]).round(DECIMALS + 2).data,
            self._paths(sources, columns),
        )
        entity_offsets = np.searchsorted(linked, mentions.nodes.offsets)
        return _split(entities, entity_offsets), _split(evidence, given.offsets)

    def _titles(self, articles: np.ndarray, names: list[str]) -> list[str]:
        distinct, repeats = np.unique(articles, return_inverse=True)
        outside = [names[~article] for article in distinct[distinct < 0].tolist()]
        titles = outside + self._pack.articles.take(distinct[distinct >= 0]).to_list()
        return _objects(titles)[repeats].tolist()

    def _paths(self, categories: np.ndarray, columns: np.ndarray) -> Iterator[tuple[str, ...]]:
        pairs, repeats = np.unique(categories.astype(np.int64) << 32 | columns, return_inverse=True)
        return _objects(list(map(self._named_path, pairs.tolist())))[repeats].flat

    def _name_path(self, pair: int) -> tuple[str, ...]:
        """A path ends in the topic's name, also where that is not a category's."""
        category, column = divmod(pair, 1 << 32)
        names = [self._graph.name(step) for step in self._scorer.path(category, column)]
        topic = self._scorer.columns[column]
        same = names and names[-1].casefold() == topic.casefold()
        return tuple(names if same else [*names, topic])
