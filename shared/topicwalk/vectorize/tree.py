"""The method `weighted` for topics that form a tree.

Each topic is first measured as in a flat list. Then it gains from the evidence for its ancestors,
its weight and relevance go up to them, and each branch is followed down for as long as the
evidence tells its children apart. The topics at which that stops share the score.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from topicwalk.batch import Categorized
from topicwalk.csr import Csr, offsets_of
from topicwalk.jit import inner, leaf
from topicwalk.options import Options
from topicwalk.sparse import best_columns
from topicwalk.topics.definitions import TopicList
from topicwalk.topics.resolved import ResolvedTopic
from topicwalk.topics.tree import table_of
from topicwalk.vectorize import weighting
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
# Or if it is relevant, and has this share of the evidence of the best child.
_RELEVANT, _NEAR_BEST = 0.5, 0.75
# A topic counts if it has this share of the best one's evidence, or these odds of relevance.
_FAINT_EVIDENCE, _FAINT_ODDS = 0.55, 0.175


class _Shape(NamedTuple):
    """The top topics are the children of one more, which comes last.

    `others` has each topic's child that takes what fits no other, or -1. `priors` are factors
    for the weights of the top topics, and `places` say how far each topic needs its ancestors.
    """

    parents: Csr
    children: Csr
    above: Csr
    others: np.ndarray
    priors: np.ndarray
    places: np.ndarray


class _Rules(NamedTuple):
    """`deepest` and `least` are the options' depth and relevance, and the rest constants."""

    contrast: int
    deepest: int
    least: float
    specific: float
    faintest: float
    share: float


class _Branches(NamedTuple):
    """For one text and each topic: of its branch, the weight, the best evidence and whose it is."""

    weights: np.ndarray
    bests: np.ndarray
    relevances: np.ndarray
    witnesses: np.ndarray
    edges: np.ndarray  # To the parent that the text speaks for most.


@inner
def _clear(values: np.ndarray) -> None:
    """Several times as fast as assigning to a slice."""
    for at in range(len(values)):
        values[at] = 0


@inner
def _power(base: np.float32, exponent: int) -> np.float32:
    product = base
    for _ in range(exponent - 1):
        product *= base
    return product


@inner
def _best_edge(shape: _Shape, own: np.ndarray, topic: int) -> int:
    parents = shape.parents
    best = parents.offsets[topic]
    for edge in range(best + 1, parents.offsets[topic + 1]):
        if own[parents.targets[edge]] > own[parents.targets[best]]:
            best = edge
    return best


@inner
def _support(shape: _Shape, own: np.ndarray, topic: int) -> np.float32:
    """The best evidence among the ancestors."""
    most = np.float32(0)
    for at in range(shape.above.offsets[topic], shape.above.offsets[topic + 1]):
        most = max(most, own[shape.above.targets[at]])
    return most


@inner
def _roll_up(
    shape: _Shape, own: np.ndarray, odds: np.ndarray, top: float,
    contrast: int, out: _Branches, room: np.ndarray,
) -> None:  # fmt: skip
    root, faint = len(own), np.float32(top * _FAINT_EVIDENCE)
    count = np.uint64(0)
    for each in range(root):  # With no branch to guess wrongly.
        room[count] = each
        count += np.uint64((own[each] >= faint) | (odds[each] >= np.float32(_FAINT_ODDS)))
    for topic in room[:count]:
        first, end = shape.above.offsets[topic], shape.above.offsets[topic + 1]
        evidence = placed = own[topic] / top
        if end > first:
            place = shape.places[topic]
            placed = (evidence + place * _support(shape, own, topic) / top) / (1 + place)
        kept = odds[topic]
        if placed < evidence:  # Its odds fall as far as its place is not borne out.
            kept *= (placed / evidence) ** 2
        relevance = kept / (1 + kept)
        out.relevances[topic] = max(out.relevances[topic], relevance)
        for at in range(first, end):
            above = shape.above.targets[at]
            out.relevances[above] = max(out.relevances[above], relevance)
        weight, node = _power(np.float32(placed), contrast) + np.float32(1e-20), np.int64(topic)
        while node != root:
            out.weights[node] += weight * shape.priors[node]
            if evidence > out.bests[node]:
                out.bests[node], out.witnesses[node] = evidence, topic
            out.edges[node] = _best_edge(shape, own, node)
            node = np.int64(shape.parents.targets[out.edges[node]])


@inner
def _is_below(shape: _Shape, found: _Branches, child: int, parent: int) -> bool:
    return shape.parents.targets[found.edges[child]] == parent


@inner
def _supported(
    shape: _Shape, own: np.ndarray, top: float, found: _Branches, child: int, whole: float,
    best: float, rules: _Rules,
) -> bool:  # fmt: skip
    """`whole` is the weight of all its parent's children, and `best` their best evidence."""
    relevance, evidence = found.relevances[child], found.bests[child]
    if relevance >= _RELEVANT and evidence >= _NEAR_BEST * best:
        return True
    if relevance < rules.faintest or found.weights[child] < rules.share * whole:
        return False
    return evidence >= rules.specific * _support(shape, own, child) / top


@inner
def _open(
    shape: _Shape, own: np.ndarray, top: float, found: _Branches, node: int, rules: _Rules,
    queue: np.ndarray, first: int, shares: np.ndarray,
) -> int:  # fmt: skip
    """Hand a topic's share to its supported children, and queue them. Returns the queue's end."""
    start, end = shape.children.offsets[node], shape.children.offsets[node + 1]
    is_root = node == len(own)
    if not is_root and found.relevances[node] < rules.faintest:
        end = start
    met = first
    for at in range(start, end):
        queue[met] = shape.children.targets[at]
        met += found.weights[queue[met]] > 0
    whole, best, given, count = 0.0, 0.0, 0.0, first
    for at in range(first, met):
        if _is_below(shape, found, queue[at], node):
            whole += found.weights[queue[at]]
            best = max(best, found.bests[queue[at]])
    for at in range(first, met):
        child = queue[at]
        wanted = _is_below(shape, found, child, node) and found.relevances[child] >= rules.least
        if wanted and (is_root or _supported(shape, own, top, found, child, whole, best, rules)):
            queue[count] = child
            given += found.weights[child]
            count += 1
    for at in range(first, count):  # As in a list, a top topic that is dropped keeps its share.
        shares[queue[at]] = shares[node] * found.weights[queue[at]] / (whole if is_root else given)
    other = shape.others[node]
    if count == first and other >= 0:
        queue[count], shares[other] = other, shares[node]
        found.relevances[other] = found.relevances[node]
        found.witnesses[other] = found.witnesses[node]
        found.edges[other] = shape.parents.offsets[other]
        count += 1
    if count > first:
        shares[node] = 0
    return count


@leaf
def _choose(
    shape: _Shape, scores: np.ndarray, relevances: np.ndarray, witnesses: np.ndarray,
    edges: np.ndarray, limits: tuple, room: tuple[np.ndarray, ...],
    queue: np.ndarray,
) -> None:  # fmt: skip
    """Turn each topic's own evidence and odds into the tree's scores and relevances, in place."""
    rules, (weights, bests, rolled, shares) = _Rules(*limits), room
    contrast, deepest, least = limits[:3]
    for text in range(len(scores)):
        own, relevance = scores[text], relevances[text]
        bits, most = own.view(np.int32), np.int32(0)
        for topic in range(len(own)):  # Whole numbers are compared many at a time.
            most = np.int32(max(most, bits[topic]))
        _clear(weights)
        _clear(bests)
        _clear(rolled)
        count, top = 0, np.int32(most).view(np.float32)
        if top > 0:
            found = _Branches(weights, bests, rolled, witnesses[text], edges[text])
            _roll_up(shape, own, relevance, top, contrast, found, queue)
            queue[0], shares[len(own)], done, count = len(own), 1, 0, 1
            for _ in range(deepest):
                level_end = count
                for at in range(done, level_end):
                    count = _open(shape, own, top, found, queue[at], rules, queue, count, shares)
                done = level_end
        _clear(own)
        for topic in range(len(own)):
            relevance[topic] = rolled[topic] if rolled[topic] >= least else np.float32(0)
        for at in range(1, count):
            own[queue[at]] = shares[queue[at]]
        for at in range(count - 1, 0, -1):  # Another parent of a given topic is no topic beside it.
            topic = queue[at]
            for up in range(shape.above.offsets[topic], shape.above.offsets[topic + 1]):
                if own[topic] > 0:
                    own[topic] += own[shape.above.targets[up]]
                    own[shape.above.targets[up]] = 0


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
        self._shape = _Shape(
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
            _choose(self._shape, *tables, self._limits, room, queue)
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
