"""The method `weighted`: add up what each mention gives each topic, by every source of evidence."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from topicwalk.batch import Categorized
from topicwalk.csr import Csr, offsets_of
from topicwalk.sparse import best_columns
from topicwalk.vectorize import weighting
from topicwalk.vectorize.evidence.source import Credit, Source
from topicwalk.vectorize.model import TopicModel
from topicwalk.vectorize.scorer import Contribution, Measure, Ranking
from topicwalk.vectorize.weighed import Weighed

_BLOCK_CELLS = 1 << 15  # Documents times topics at once, which then stay in the processor's cache.


class WeighedBatch:
    """A batch, with what every source makes of it."""

    def __init__(self, model: TopicModel, batch: Categorized) -> None:
        self._size, self._width = len(batch.mentions), len(model.names)
        self._vetoes = model.exclusions.vetoes(batch)
        self.credits: dict[Source, Credit] = {}
        self.weighed, self._channels = Weighed(batch, model.vectors), model.channels
        for source in model.sources:
            if len(batch.mentions[source.kind].nodes.targets):
                self.credits[source] = source.credit(self.weighed)

    def itemized(self, source: Source, cells: Csr) -> Csr:
        items = self.credits[source].itemized(cells)
        return self._vetoes.applied(source.kind, items, cells) if self._vetoes else items

    def totals(self) -> Iterator[tuple[slice, np.ndarray]]:
        """Runs of documents, each with its totals by channel, document and topic."""
        step = _BLOCK_CELLS // self._width + 1
        if self._vetoes:
            cells = self._vetoes.cells
            documents, spared = cells.sources(), np.zeros((self._channels, len(cells.targets)))
            for source in self.credits:
                spared[source.channel] += self.itemized(source, cells).sums()
        for first in range(0, self._size, step):
            end = min(first + step, self._size)
            totals = np.zeros((self._channels, end - first, self._width + 1), np.float32)
            for source, credit in self.credits.items():
                credit.add(first, totals[source.channel])
            if self._vetoes:
                own = slice(cells.offsets[first], cells.offsets[end])
                totals[:, documents[own] - first, cells.targets[own]] = spared[:, own]
            yield slice(first, end), totals


class WeightedScorer:
    def __init__(self, model: TopicModel, min_relevance: float) -> None:
        self._model, self._min_relevance = model, float(min_relevance)
        self.columns = model.names

    def _measured(self, batch: Categorized) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
        mixture, learned = self._model.mixture, self._model.learned
        for rows, totals in WeighedBatch(self._model, batch).totals():
            scores, relevances = weighting.strengths(totals, mixture)
            if learned:
                scores, relevances = learned.adjusted(totals, scores, relevances)
            power = 1 if learned else weighting.SHARPNESS
            weighting.finish(scores, relevances, totals, mixture, power, self._min_relevance)
            yield rows, scores, relevances

    def tables(self, batch: Categorized, measures: Sequence[Measure]) -> list[np.ndarray]:
        tables = [np.empty((len(batch.mentions), len(self.columns)), np.float32) for _ in measures]
        for rows, scores, relevances in self._measured(batch):
            for measure, table in zip(measures, tables, strict=True):
                table[rows] = scores if measure == "score" else relevances
        return tables

    def rank(self, batch: Categorized, top: int) -> Ranking:
        parts = [best_columns(first, second, top) for _, first, second in self._measured(batch)]
        joined = parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))
        counts, columns, scores, relevances = joined
        return Ranking(Csr(offsets_of(counts), columns, scores), relevances)

    def contributions(self, batch: Categorized, ranking: Ranking) -> list[Contribution]:
        """A channel's part of a score is shared among the mentions that gave to it."""
        weighed, cells = WeighedBatch(self._model, batch), ranking.scores
        documents = cells.sources()
        parts = np.zeros((self._model.channels, len(cells.targets)))
        for rows, totals in weighed.totals():
            own = slice(cells.offsets[rows.start], cells.offsets[rows.stop])
            places = documents[own] - rows.start, cells.targets[own]
            parts[:, own] = weighting.parts(totals, self._model.mixture, *places)
            if self._model.learned:
                self._model.learned.add_parts(parts[:, own], totals, places)
        items = {
            s: each.notable(weighed.itemized(s, cells), cells)
            for s, each in weighed.credits.items()
        }
        given = np.zeros_like(parts)
        for source, each in items.items():
            given[source.channel] += each.sums()
        parts[given == 0] = 0
        parts *= cells.weights / np.maximum(parts.sum(axis=0), 1e-30)
        contributions = []
        for source, each in items.items():
            each = each.where(parts[source.channel, each.sources()] > 0)
            owners = each.sources()
            shares = each.weights * parts[source.channel, owners] / given[source.channel, owners]
            reasons = partial(_reasons, source, batch, each.targets, cells.targets[owners])
            contributions.append(Contribution(source.kind, Csr(*each[:2], shares), reasons))
        return contributions


def _reasons(
    source: Source, batch: Categorized, mentions: np.ndarray, topics: np.ndarray, items: np.ndarray
) -> np.ndarray:
    return source.reasons(batch, mentions[items], topics[items])
