"""From a batch's categories to its rows, on whichever graph a back end supplies."""

from dataclasses import replace
from itertools import pairwise, repeat
from typing import Any

import numpy as np

from topicwalk.batch import Categorized, Documents
from topicwalk.csr import Csr
from topicwalk.options import Options
from topicwalk.pack import Pack
from topicwalk.pack.graph import Graph
from topicwalk.results import DECIMALS, Result, Topic
from topicwalk.topics.resolved import ResolvedTopic
from topicwalk.vectorize.explain import Explainer
from topicwalk.vectorize.paths import PathsScorer
from topicwalk.vectorize.sparse import best
from topicwalk.vectorize.specific import specific_categories
from topicwalk.vectorize.tally import Scorer, Tally
from topicwalk.vectorize.weighted import WeightedScorer


class Vectorizer:
    def __init__(
        self, options: Options, pack: Pack, graph: Graph, topics: list[ResolvedTopic]
    ) -> None:
        self._options, self._pack, self.graph = options, pack, graph
        self._scorer: Scorer = (
            PathsScorer(pack, graph, topics, options.levels)
            if options.method == "paths"
            else WeightedScorer(pack, graph, topics)
        )
        self.columns = self._scorer.columns
        self._names = np.array(self.columns, object)
        self._explainer = Explainer(pack, graph, self._scorer)

    def matrix(self, batch: Categorized, relevance: bool) -> np.ndarray:
        """Documents by columns: the scores, or the relevances."""
        tally = self._tally(self._place(batch))
        values = tally.relevances if relevance else tally.scores
        dense = np.zeros((tally.totals.size, len(self.columns)), np.float32)
        starts = np.arange(0, dense.size, len(self.columns)).repeat(tally.totals.lengths())
        dense.ravel()[starts + tally.totals.targets] = values
        return dense

    def results(self, batch: Categorized, documents: Documents) -> list[Result]:
        options = self._options
        batch = self._place(batch)
        tally = self._tally(batch)
        offsets, order = best(Csr(*tally.totals[:2], tally.scores), options.top)
        columns, scores = tally.totals.targets[order], tally.scores[order]
        fields: list[Any] = [self._names[columns].tolist(), scores.round(DECIMALS).tolist()]
        if tally.relevances is None:
            fields += [repeat(None), map(int, tally.totals.weights[order].tolist())]
        else:
            fields += [_rounded(tally.relevances[order]).tolist(), repeat(None)]
        extras: dict[str, list[Any]] = {}
        if options.explain:
            shown = Csr(offsets, columns, scores / tally.totals.weights[order])
            extras["entities"], evidence = self._explainer.explain(
                batch, documents.texts, tally, shown
            )
            fields.append(evidence)
        if options.categories:
            found = specific_categories(batch, self._pack, self.graph, options.categories)
            extras["categories"] = found
        if documents.kept:
            rows = zip(*documents.kept.values(), strict=True)
            extras["kept"] = [dict(zip(documents.kept, row, strict=True)) for row in rows]

        topics = list(map(Topic, *fields))
        results = [
            Result(name, "ok" if end > start else "no_evidence", topics[start:end])
            for name, (start, end) in zip(documents.ids, pairwise(offsets.tolist()), strict=True)
        ]
        for field, values in extras.items():
            for result, value in zip(results, values, strict=True):
                setattr(result, field, value)
        for row, error in (batch.mentions.errors | documents.errors).items():
            results[row] = Result(results[row].id, "error", [], error, kept=results[row].kept)
        return results

    def _tally(self, batch: Categorized) -> Tally:
        tally = self._scorer.tally(batch)
        if tally.relevances is None or not self._options.min_relevance:
            return tally
        keep = _rounded(tally.relevances) >= self._options.min_relevance
        scores, relevances = tally.scores[keep], tally.relevances[keep]
        return replace(tally, totals=tally.totals.where(keep), scores=scores, relevances=relevances)

    def _place(self, batch: Categorized) -> Categorized:
        """Look up the categories that came by name, and drop and count those not in the graph."""
        lacking = self.graph.lacking(batch.categories.targets)
        if not batch.names and not len(lacking):
            return batch
        ids = self.graph.find_all(batch.names)
        if unknown := int(np.count_nonzero(ids < 0)) + len(lacking):
            batch.unknown["categories"] = unknown
        targets = batch.categories.targets.copy()
        targets[targets < 0] = ids[~targets[targets < 0]]
        known = (targets >= 0) & ~np.isin(targets, lacking)
        placed = batch.categories._replace(targets=targets).where(known)
        return replace(batch, categories=placed, names=[])


def _rounded(relevances: np.ndarray) -> np.ndarray:
    return relevances.astype(np.float64).round(DECIMALS)
