"""Learning, from a wiki's own memberships, how likely each candidate is."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from topicwalk.articles import logistic
from topicwalk.articles.categories.candidates import (
    Candidates,
    find_candidates,
    member_pairs,
    pairs,
)
from topicwalk.articles.categories.index import IN, Index, require_links
from topicwalk.articles.categories.similarity import Queries
from topicwalk.articles.categories.upkeep import topical_memberships
from topicwalk.cache import cached_file
from topicwalk.csr import Csr
from topicwalk.errors import PackError
from topicwalk.pack import Pack
from topicwalk.pack.arrays import Arrays, ArrayWriter

FORMAT = 2
LINKED, DRAFT, UNTITLED = range(3)
_EXAMPLES = {LINKED: 4_000, DRAFT: 1_500, UNTITLED: 1_500}
_PENALTY = 10.0


@dataclass(frozen=True, eq=False)
class Ranker:
    """`weights` has a row for articles that others link to, for drafts, and for untitled drafts.

    Each kind knows less than the one before, and its scores have to say so.
    """

    pack: Pack
    index: Index
    weights: np.ndarray

    @staticmethod
    def learn(pack: Pack, memberships: Csr) -> Ranker:
        """Each example is an article that is ranked as if it had no categories."""
        require_links(pack)
        index = Index.build(pack, memberships)
        usable = np.flatnonzero((memberships.lengths() > 0) & (index.neighbours.lengths() > 1))
        if len(usable) == 0:
            raise PackError(f"the pack {pack.name!r} has no linked article with a category")
        articles = np.random.default_rng(0).permutation(usable)
        weights = [_fit(pack, index, articles[:count], kind) for kind, count in _EXAMPLES.items()]
        return Ranker(pack, index, np.array(weights))

    @staticmethod
    def cached(pack: Pack) -> Ranker:
        require_links(pack)

        def write(path: Path) -> None:
            ranker = Ranker.learn(pack, topical_memberships(pack))
            with path.open("wb") as file:
                writer = ArrayWriter(file)
                ranker.index.save(writer)
                writer.add("weights", ranker.weights)
                writer.finish()

        arrays = Arrays(cached_file(f"categories {FORMAT} {pack.manifest.content_id}", write))
        return Ranker(pack, Index.load(arrays), arrays["weights"])

    def score(
        self, queries: Queries, also: np.ndarray | None = None
    ) -> tuple[Candidates, np.ndarray]:
        """The candidates of a batch of queries, and the chance of each."""
        candidates = find_candidates(self.pack, self.index, queries, also)
        kinds = _kinds(queries)[candidates.queries]
        chances = np.zeros(len(kinds))
        for kind, weights in enumerate(self.weights):
            chances[kinds == kind] = logistic.chances(candidates.features[kinds == kind], weights)
        return candidates, chances


def _kinds(queries: Queries) -> np.ndarray:
    in_links = queries.links.where(queries.links.targets & IN > 0).lengths()
    titled = np.array([bool(title) for title in queries.titles], bool)
    return np.where(in_links > 0, LINKED, np.where(titled, DRAFT, UNTITLED))


def _fit(pack: Pack, index: Index, articles: np.ndarray, kind: int) -> np.ndarray:
    """Each example also gets a category at random, which shows what having no votes means."""
    features, labels, rng = [], [], np.random.default_rng(0)
    for queries in Queries.batches(articles, pack.articles, index):
        if kind != LINKED:
            queries = queries.as_drafts()
        if kind == UNTITLED:
            queries = replace(queries, titles=[""] * len(queries))
        drawn = pairs(np.arange(len(queries)), rng.choice(index.memberships.targets, len(queries)))
        candidates = find_candidates(pack, index, queries, drawn)
        features.append(candidates.features)
        labels.append(np.isin(candidates.keys, member_pairs(index, queries.articles)))
    return logistic.fit(np.concatenate(features), np.concatenate(labels), _PENALTY)
