"""The method `weighted` for topics that form a tree.

Each topic is first measured as in a flat list. Then it gains from the evidence for its ancestors,
its weight and relevance go up to them, and each branch is followed down for as long as the
evidence tells its children apart. The topics at which that stops share the score.
"""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from topicwalk.batch import Categorized
from topicwalk.csr import Csr, offsets_of
from topicwalk.options import Options
from topicwalk.sparse import best_columns
from topicwalk.topics.definitions import TopicList
from topicwalk.topics.resolved import ResolvedTopic
from topicwalk.topics.tree import table_of
from topicwalk.vectorize import weighting
from topicwalk.vectorize.descent import Shape, choose
from topicwalk.vectorize.model import TopicModel
from topicwalk.vectorize.scorer import Contribution, Measure, Ranking, Reason, objects
from topicwalk.vectorize.weighted import WeighedBatch, WeightedScorer

# Fitted by `python -m recipe.fit trees`.
GRAPH_WEIGHT = 0.55  # For a topic that is a category.
SUBJECT_WEIGHT = 0.45  # For one that only lies in it.
PHRASES_WEIGHT = 1.5
PLACE = 0.2  # The weight of the best ancestor's evidence, beside a topic's own. At least 0.2.
CONTRAST = 7  # A topic weighs this power of its evidence, so that faint ones do not add up.
CATEGORY_RELEVANCE = 0.75
COSINE_RELEVANCE = 2.0
CHANCE = 0.14  # The cosine from which a topic gains relevance.
SPECIFIC = 0.8  # The share of its ancestors' evidence that a child needs. At least 0.8.
LEAST_SHARE = 0.3  # And its share of the weight of all children. At least 0.3.

# With those, and this relevance, a child is given in place of its parent.
_LEAST_RELEVANCE = 0.01
_DOUBTFUL_PLACE = 3.0  # Added to `PLACE` for a name that mostly means something else.
# More is written on a larger top branch, so it weighs its number of topics and so many more.
_SIZE_OF_ANY = 10


class TreeScorer:
    """`names`, `ids` and `parents` are for rows: the last has the path down each edge."""

    def __init__(
        self, model: TopicModel, topics: list[ResolvedTopic], chosen: TopicList, options: Options
    ) -> None:
        tree = chosen.tree
        assert tree
        self.columns = tree.columns(options.depth)
        self.names, self.ids = objects(tree.names), objects(tree.ids)
        parents = table_of([own or [len(tree)] for own in tree.parents])
        self.parents = objects([*tree.paths, ()])[parents.targets]
        others = np.full(len(tree) + 1, -1, np.int32)
        for at, definition in enumerate(chosen.topics):
            others[tree.parents[at][:1] if definition.other else []] = at
        sizes = np.bincount(tree.above.targets, minlength=len(tree)) / _SIZE_OF_ANY + 1
        priors = np.where(tree.levels == 1, sizes, 1).astype(np.float32)
        doubts = np.array([topic.wording.doubt for topic in topics], np.float32)
        places = PLACE + _DOUBTFUL_PLACE * doubts
        self._shape = Shape(
            parents, parents.transposed(len(tree) + 1), tree.above, others, priors, places
        )
        least = weighting.least_relevance(options.min_relevance)
        deepest = min(tree.deepest(options.depth), len(tree.ranks))
        self._limits = CONTRAST, deepest, least, SPECIFIC, _LEAST_RELEVANCE, LEAST_SHARE
        if not model.learned:  # What was learned is weighed against the mixture that it saw.
            model.mixture = _for_tree(model.mixture, topics)
        self._model = model

    def _measured(self, batch: Categorized) -> Iterator[tuple[slice, tuple[np.ndarray, ...]]]:
        """Scores, relevances, witnesses and edges."""
        room = tuple(np.empty((4, len(self.names) + 1), np.float32))
        queue = np.empty(2 * len(self.names) + 2, np.int32)
        for rows, totals in WeighedBatch(self._model, batch).totals():
            scores, relevances = self._strengths(totals)
            tables = scores, relevances, *np.empty((2, *scores.shape), np.int32)
            choose(self._shape, *tables, self._limits, room, queue)
            yield rows, tables

    def _strengths(self, totals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        mixture, learned = self._model.mixture, self._model.learned
        evidence, odds = weighting.strengths(totals, mixture)
        if learned:
            chances, odds = learned.adjusted(totals, evidence, odds)
            evidence = chances ** np.float32(1 / weighting.SHARPNESS)
        if len(mixture.others):
            weighting.finish(evidence, odds, totals, mixture, 1, 0)
            odds /= np.maximum(1 - odds, np.float32(1e-7))
        return evidence, odds

    def tables(self, batch: Categorized, measures: Sequence[Measure]) -> list[np.ndarray]:
        width = len(self.columns)
        tables = [np.empty((len(batch.mentions), width), np.float32) for _ in measures]
        for rows, found in self._measured(batch):
            for measure, table in zip(measures, tables, strict=True):
                table[rows] = found[measure != "score"][:, :width]
        return tables

    def rank(self, batch: Categorized, top: int) -> Ranking:
        parts = []
        for _, (scores, relevances, witnesses, edges) in self._measured(batch):
            best = best_columns(scores, relevances, top)
            cells = np.arange(0, scores.size, scores.shape[1]).repeat(best[0]) + best[1]
            parts.append((*best, witnesses.take(cells), edges.take(cells)))
        counts, columns, scores, relevances, witnesses, edges = map(
            np.concatenate, zip(*parts, strict=True)
        )
        ranked = Csr(offsets_of(counts), columns, scores)
        return Ranking(ranked, relevances, witnesses=witnesses, edges=edges)

    def contributions(self, batch: Categorized, ranking: Ranking) -> list[Contribution]:
        """A topic's evidence is that of the best topic in its branch."""
        assert ranking.witnesses is not None
        cells = ranking.scores._replace(targets=ranking.witnesses)
        names = self.names[ranking.scores.targets]
        return [
            each._replace(reasons=partial(_reasons, each, names[each.shares.sources()]))
            for each in WeightedScorer(self._model, 0).contributions(batch, Ranking(cells))
        ]


def _reasons(contribution: Contribution, names: np.ndarray, items: np.ndarray) -> np.ndarray:
    return objects(list(map(_ending_in, contribution.reasons(items), names[items])))


def _ending_in(reason: Reason, name: str) -> Reason:
    if reason.path[-1].casefold() == name.casefold():
        return reason
    return reason._replace(path=(*reason.path, name) if reason.source == "graph" else (name,))


def _for_tree(flat: weighting.Mixture, topics: list[ResolvedTopic]) -> weighting.Mixture:
    """In a tree every topic has others like it, and its place tells them apart, not the graph."""
    broad = np.array([topic.include.coverage for topic in topics], np.float32)
    directed = np.array([topic.direction.any() for topic in topics])
    constants = flat.constants.copy()
    constants[3] = PHRASES_WEIGHT
    weights = GRAPH_WEIGHT * broad + SUBJECT_WEIGHT * (1 - broad)
    return flat._replace(
        graph_weights=np.where(directed, weights, np.float32(1)),
        vector_weights=np.full_like(broad, weighting.VECTORS_WEIGHT),
        graph_relevances=flat.graph_relevances
        * np.where(directed, np.float32(CATEGORY_RELEVANCE), 1),
        vector_relevances=directed * np.float32(COSINE_RELEVANCE),
        chances=np.full_like(broad, CHANCE),
        constants=constants,
    )
