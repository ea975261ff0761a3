"""From a batch's categories to its rows, on whichever graph a back end supplies."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import numpy as np

from topicwalk.batch import Categorized, Documents
from topicwalk.language_codes import CODES
from topicwalk.options import Options
from topicwalk.pack import Pack
from topicwalk.pack.graph import Graph
from topicwalk.results import DECIMALS, Result, Topic
from topicwalk.topics.definitions import TopicList
from topicwalk.topics.learned import LearnedModel
from topicwalk.topics.resolved import ResolvedTopic
from topicwalk.vectorize.entities import Entities
from topicwalk.vectorize.explain import evidence
from topicwalk.vectorize.model import TopicModel
from topicwalk.vectorize.paths import PathsScorer
from topicwalk.vectorize.scorer import Measure, Scorer, objects
from topicwalk.vectorize.specific import specific_categories
from topicwalk.vectorize.tree import TreeScorer
from topicwalk.vectorize.weighted import WeightedScorer

_SCALE = np.float64(10**DECIMALS)
_CODES = objects(list(CODES))


class Classified(NamedTuple):
    """`unknown` counts the `articles` and `categories` that a stage was given and did not know."""

    results: list[Result]
    unknown: dict[str, int]


class Vectorizer:
    def __init__(
        self,
        options: Options,
        pack: Pack,
        graph: Graph,
        topics: list[ResolvedTopic],
        chosen: TopicList,
        learned: tuple[LearnedModel, np.ndarray] | None = None,
    ) -> None:
        self._options, self._pack, self.graph = options, pack, graph
        self.scorer: Scorer
        if options.method == "paths":
            self.scorer = PathsScorer(graph, topics, options.levels)
        else:
            model = TopicModel(pack, graph, topics, learned)
            self.scorer = (
                TreeScorer(model, topics, chosen, options)
                if chosen.tree
                else WeightedScorer(model, options.min_relevance)
            )
        self.columns, self._entities = self.scorer.columns, Entities(pack)
        self._names = objects(chosen.tree.names if chosen.tree else self.columns)

    def tables(self, batch: Categorized, measures: Sequence[Measure]) -> list[np.ndarray]:
        return self.scorer.tables(self._placed(batch), measures)

    def classify(self, batch: Categorized, documents: Documents) -> Classified:
        options, batch = self._options, self._placed(batch)
        ranking = self.scorer.rank(batch, options.top)
        offsets, columns, scores = ranking.scores
        fields: list[Any] = [
            self._names[columns].tolist(),
            _rounded(scores),
            repeat(None) if ranking.relevances is None else _rounded(ranking.relevances),
            repeat(None) if ranking.paths is None else map(int, ranking.paths.tolist()),
        ]
        extras: dict[str, list[Any]] = {}
        if options.with_entities:
            texts = objects(documents.texts.to_list())
            extras["entities"] = self._entities.of(batch, texts)
        if options.explain:
            given = self.scorer.contributions(batch, ranking)
            fields.append(evidence(batch, texts, given, len(columns)))
        if isinstance(self.scorer, TreeScorer):
            fields += [] if options.explain else [repeat(None)]
            fields += self.scorer.ids[columns].tolist(), self.scorer.parents[ranking.edges].tolist()
        if options.categories:
            found = specific_categories(batch, self._pack, self.graph, options.categories)
            extras["categories"] = found
        if documents.kept:
            rows = zip(*documents.kept.values(), strict=True)
            extras["kept"] = [dict(zip(documents.kept, row, strict=True)) for row in rows]

        topics = list(map(Topic, *fields))
        languages = _CODES[batch.mentions.languages].tolist()
        results = [
            Result(name, "ok" if end > start else "no_evidence", topics[start:end], language=code)
            for name, (start, end), code in zip(
                documents.ids, pairwise(offsets.tolist()), languages, strict=True
            )
        ]
        for field, values in extras.items():
            for result, value in zip(results, values, strict=True):
                setattr(result, field, value)
        for row, error in (batch.mentions.errors | documents.errors).items():
            name, kept = results[row].id, results[row].kept
            results[row] = Result(name, "error", [], error, kept=kept, language=None)
        return Classified(results, batch.unknown)

    def _placed(self, batch: Categorized) -> Categorized:
        """Look up the categories that came by name, and drop and count those not in the graph."""
        lacking = self.graph.lacking(batch.categories.targets)
        if not batch.names and not len(lacking):
            return batch
        ids = self.graph.find_all(batch.names)
        count = int(np.count_nonzero(ids < 0)) + len(lacking)
        unknown = batch.unknown | ({"categories": count} if count else {})
        targets = batch.categories.targets.copy()
        targets[targets < 0] = ids[~targets[targets < 0]]
        placed = self.graph.present(batch.categories._replace(targets=targets).where(targets >= 0))
        return replace(batch, categories=placed, names=[], unknown=unknown)


def _rounded(values: np.ndarray) -> list[float]:
    return (np.rint(values * _SCALE) / _SCALE).tolist()
