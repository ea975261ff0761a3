"""The paper's balanced samples, with their features in each fold of a cross-validation."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from topicwalk.articles.categories.index import Index
from topicwalk.articles.categories.paths import LinkFeatures
from topicwalk.articles.categories.similarity import Queries
from topicwalk.articles.categories.votes import NEAREST, RIDGE, peer_votes
from topicwalk.measures import Measures
from topicwalk.pack import Pack

FOLDS = 10
PEER_NAMES = ["peers_ridge", "peers_nearest"]

# From training features, training labels and test features to the test's predictions.
Learner = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Sample:
    """`features[fold]` describes every article with the members in that fold unknown."""

    labels: np.ndarray
    folds: np.ndarray
    names: list[str]
    features: np.ndarray

    @staticmethod
    def draw(
        pack: Pack,
        index: Index,
        links: LinkFeatures,
        members: np.ndarray,
        size: int,
        rng: np.random.Generator,
    ) -> Sample:
        """Up to `size` of the members, and as many other categorized articles."""
        others = np.flatnonzero(~members & (index.memberships.lengths() > 0))
        size = min(size, int(members.sum()), len(others))
        drawn = [rng.choice(pool, size, replace=False) for pool in (members.nonzero()[0], others)]
        articles = np.column_stack(drawn).ravel()  # In pairs, so that any head is balanced too.
        return Sample.of(pack, index, links, members, articles)

    @staticmethod
    def of(
        pack: Pack, index: Index, links: LinkFeatures, members: np.ndarray, articles: np.ndarray
    ) -> Sample:
        labels, folds = members[articles], np.arange(len(articles)) // 2 % FOLDS
        peers = _peer_features(pack, index, articles)
        tables = []
        for fold in range(FOLDS):
            known = members.copy()
            known[articles[folds == fold]] = False
            counted = links.paths(known, articles) | links.heuristic(known, articles)
            columns = {name: _damped(name, values) for name, values in counted.items()}
            columns["hits"] = np.sqrt(links.hits(known, articles)["hits"])
            tables.append(np.column_stack([*columns.values(), peers(known)]))
        return Sample(labels, folds, [*columns, *PEER_NAMES], np.array(tables))

    def validate(self, learner: Learner, names: Sequence[str], size: int | None = None) -> Measures:
        """Cross-validate on the first `size` articles."""
        columns = [self.names.index(name) for name in names]
        labels, right, given, wanted = self.labels[:size], 0, 0, 0
        for fold in range(FOLDS):
            features, held = self.features[fold, :size][:, columns], self.folds[:size] == fold
            predicted = learner(features[~held], labels[~held], features[held])
            right += int(np.sum(predicted & labels[held]))
            given += int(predicted.sum())
            wanted += int(labels[held].sum())
        return Measures.of(right, given, wanted)


def _damped(name: str, values: np.ndarray) -> np.ndarray:
    """Counts span many orders of magnitude, and most shares are tiny."""
    return np.log1p(values) if "count" in name else np.sqrt(values)


def _peer_features(
    pack: Pack, index: Index, articles: np.ndarray
) -> Callable[[np.ndarray], np.ndarray]:
    """The votes that `suggest` starts from. Their weights do not depend on who is a member."""
    owners, voters, weights, first = [], [], [], 0
    for queries in Queries.batches(articles, pack.articles, index):
        votes = peer_votes(index, pack.articles, queries)
        owners.append(votes.queries + first)
        voters.append(votes.voters)
        weights.append(votes.weights[:, [RIDGE, NEAREST]])
        first += len(queries)
    owner, voter, weight = map(np.concatenate, (owners, voters, weights))

    def features(members: np.ndarray) -> np.ndarray:
        totals = [np.bincount(owner, way * members[voter], len(articles)) for way in weight.T]
        return np.sqrt(np.maximum(np.column_stack(totals), 0))

    return features
