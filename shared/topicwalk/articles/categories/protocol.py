"""The paper's evaluation: is an article in this category or not, on balanced samples."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from itertools import islice

import numpy as np
from scipy.sparse.csgraph import breadth_first_order

from topicwalk.articles.categories import learners
from topicwalk.articles.categories.index import Index, require_links
from topicwalk.articles.categories.learners import LEARNERS, logistic_regression
from topicwalk.articles.categories.paths import (
    DIRECTIONS,
    HEURISTIC_LEVELS,
    LEVELS,
    LinkFeatures,
    feature_names,
    heuristic_names,
)
from topicwalk.articles.categories.samples import FOLDS, PEER_NAMES, Sample
from topicwalk.articles.categories.upkeep import topical_memberships
from topicwalk.errors import OptionsError
from topicwalk.measures import Measures
from topicwalk.pack import Pack
from topicwalk.titles import category_title

MIN_MEMBERS = 50
MAX_CATEGORIES = 40
SAMPLE = 780  # Members in the paper's largest sample.
STUDIED = 4  # The paper selects features for as many categories.

PAPER, OURS = "levels 1-3", "levels 1-2 and peers"
FEATURE_SETS = {
    **{
        f"{way}-links, level {n}": feature_names((n,), (way,)) for n in LEVELS for way in DIRECTIONS
    },
    **{f"level {n}": feature_names((n,)) for n in LEVELS},
    "levels 1-2": feature_names((1, 2)),
    PAPER: feature_names(LEVELS),
    **{f"heuristic, level {n}": heuristic_names((n,)) for n in HEURISTIC_LEVELS},
    "heuristic, levels 1-4": feature_names((1,)) + heuristic_names(HEURISTIC_LEVELS),
    "HITS": ["hits"],
    "levels 1-3 and HITS": [*feature_names(LEVELS), "hits"],
    "peers": PEER_NAMES,
    OURS: feature_names((1, 2)) + PEER_NAMES,
}


@dataclass(frozen=True)
class CurvePoint:
    """F1 on a sample of `articles`, with all of the paper's features and with those selected."""

    articles: int
    all: float
    selected: float


@dataclass(frozen=True)
class Study:
    """Features are selected, and C and gamma searched, on the very sample that scores them."""

    selected: list[str]
    with_selected: Measures
    svm_grid: list[list[float]]
    curve: list[CurvePoint]


@dataclass(frozen=True)
class CategoryResult:
    """`features` compares sets by logistic regression, and `learners` uses the paper's set."""

    name: str
    members: int
    sample: int
    features: dict[str, Measures]
    learners: dict[str, Measures]
    study: Study | None


class Protocol:
    """With `subcategories`, the members of a category include those of all below it."""

    def __init__(self, pack: Pack, *, subcategories: bool = False, seed: int = 0) -> None:
        require_links(pack)
        self.pack, self._subcategories, self._seed = pack, subcategories, seed
        self._index = Index.build(pack, topical_memberships(pack))
        self._links = LinkFeatures(pack.links)

    def largest(self, min_members: int = MIN_MEMBERS, limit: int = MAX_CATEGORIES) -> list[int]:
        """By their direct members. A category that leaves too few other articles is passed over."""
        sizes = self._index.members.lengths()
        large = np.flatnonzero(sizes >= max(min_members, FOLDS))
        ranked = large[np.argsort(-sizes[large], kind="stable")].tolist()
        return list(islice((c for c in ranked if self._can_sample(self._members(c))), limit))

    def named(self, names: Sequence[str]) -> list[int]:
        categories = [self.pack.categories.find(category_title(name)) for name in names]
        for name, category in zip(names, categories, strict=True):
            if category < 0:
                raise OptionsError(f"the pack {self.pack.name!r} has no category {name!r}")
            if (
                category in self.pack.memberships.targets
                and not self._index.members.row(category).size
            ):
                raise OptionsError(f"{name!r} is a maintenance category, which is never suggested")
            if not self._can_sample(members := self._members(category)):
                raise OptionsError(
                    f"{name!r} has {members.sum()} members; {FOLDS} folds need {FOLDS}, and as "
                    "many other articles. With --subcategories, those below it count too"
                )
        return list(dict.fromkeys(categories))

    def run(
        self, categories: Sequence[int], *, sample: int = SAMPLE, studied: int = STUDIED
    ) -> Iterator[CategoryResult]:
        """The first `studied` categories also get a `Study`, which takes several times longer."""
        if sample < FOLDS:
            raise OptionsError(f"the sample needs at least {FOLDS} members, one for each fold")
        for at, category in enumerate(categories):
            members = self._members(category)
            rng = np.random.default_rng([self._seed, category])
            drawn = Sample.draw(self.pack, self._index, self._links, members, sample, rng)
            yield CategoryResult(
                self.pack.categories[category],
                int(members.sum()),
                len(drawn.labels),
                {name: drawn.validate(logistic_regression, s) for name, s in FEATURE_SETS.items()},
                {name: drawn.validate(it, FEATURE_SETS[PAPER]) for name, it in LEARNERS.items()},
                _study(drawn) if at < studied else None,
            )

    def _can_sample(self, members: np.ndarray) -> bool:
        categorized = np.count_nonzero(self._index.memberships.lengths())
        return FOLDS <= members.sum() <= categorized - FOLDS

    def _members(self, category: int) -> np.ndarray:
        categories = np.array([category])
        if self._subcategories:
            graph = self.pack.children.to_scipy(len(self.pack.categories))
            categories = breadth_first_order(graph, category, return_predecessors=False)
        members = np.zeros(len(self.pack.articles), bool)
        members[self._index.members.take(categories).targets] = True
        return members


def _study(sample: Sample) -> Study:
    everything = FEATURE_SETS["levels 1-3 and HITS"]
    selected = learners.select_features(sample, everything)
    sizes = np.unique(np.geomspace(FOLDS, len(sample.labels) // 2, 8).round().astype(int)) * 2
    curve = [
        CurvePoint(
            size,
            *(sample.validate(logistic_regression, s, size).f1 for s in (everything, selected)),
        )
        for size in sizes.tolist()
    ]
    grid = learners.search_grid(sample, FEATURE_SETS[PAPER])
    return Study(selected, sample.validate(logistic_regression, selected), grid, curve)


def mean_measures(tables: Sequence[dict[str, Measures]]) -> dict[str, Measures]:
    """Each measure's mean over the categories."""
    return {
        name: Measures(*np.mean([astuple(table[name]) for table in tables], 0).tolist())
        for name in next(iter(tables), {})
    }


def summarize(results: Sequence[CategoryResult]) -> dict[str, dict[str, Measures]]:
    return {
        "features": mean_measures([result.features for result in results]),
        "learners": mean_measures([result.learners for result in results]),
    }
