"""The link features of Colgrove, Neidert and Chakoumakos (2011), for one category at a time.

Paths are counted for the whole wiki at once, by multiplying with the link matrix. What an article
would learn from its own membership is then taken out again.
"""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from topicwalk.articles.categories.hits import authorities
from topicwalk.csr import Csr

DIRECTIONS = ("out", "in")
LEVELS = (1, 2, 3)
HEURISTIC_LEVELS = (2, 3, 4)
_ROWS_AT_ONCE = 256


def feature_names(levels: tuple[int, ...], directions: tuple[str, ...] = DIRECTIONS) -> list[str]:
    measures = ("count", "share")
    return [f"{way}_{what}_{level}" for way in directions for level in levels for what in measures]


def heuristic_names(levels: tuple[int, ...]) -> list[str]:
    return [f"near_{name}" for name in feature_names(levels)]


class LinkFeatures:
    """Each method takes a mask of the category's known members, and the articles to describe.

    An article's features are the same whether or not the mask marks that article.
    """

    def __init__(self, links: Csr) -> None:
        out = links.where(links.targets != links.sources()).to_scipy(links.size).astype(np.float64)
        self._steps = {"out": out, "in": out.T.tocsr()}
        everyone = np.ones(links.size)
        self._totals = {way: _walk(step, everyone) for way, step in self._steps.items()}

    @cached_property
    def _adjacent(self) -> csr_array:
        return self._steps["out"].maximum(self._steps["in"])

    def paths(self, members: np.ndarray, articles: np.ndarray) -> dict[str, np.ndarray]:
        """The paths of length 1 to 3 that end in a member, and their share of all such paths."""
        own = articles[members[articles]]
        themselves = csr_array(
            (np.ones(len(own)), own, np.arange(len(own) + 1)), shape=(len(own), len(members))
        )
        columns = self._count(members, articles, members[articles], themselves)
        return dict(zip(feature_names(LEVELS), columns, strict=True))

    def heuristic(self, members: np.ndarray, articles: np.ndarray) -> dict[str, np.ndarray]:
        """Level n counts the paths of length n - 1 that end in a page next to any member."""
        beside = self._adjacent @ members.astype(np.float64)
        only_through_own = self._adjacent[articles[members[articles]]].multiply(beside == 1).tocsr()
        only_through_own.eliminate_zeros()
        columns = self._count(beside > 0, articles, members[articles], only_through_own)
        return dict(zip(heuristic_names(HEURISTIC_LEVELS), columns, strict=True))

    def hits(self, members: np.ndarray, articles: np.ndarray) -> dict[str, np.ndarray]:
        return {"hits": authorities(self._steps["out"], self._adjacent, members, articles)}

    def _count(
        self, ends: np.ndarray, articles: np.ndarray, own: np.ndarray, barred: csr_array
    ) -> list[np.ndarray]:
        """`barred` has a row for each article that `own` marks: the ends that it must not count."""
        columns = []
        for way, back in zip(DIRECTIONS, reversed(DIRECTIONS), strict=True):
            step = self._steps[way]
            counts = _walk(step, ends.astype(np.float64))[:, articles]
            counts[:, own] -= _between(step, self._steps[back], articles[own], barred)
            shares = counts / np.maximum(self._totals[way][:, articles], 1)
            columns += [column for pair in zip(counts, shares, strict=True) for column in pair]
        return columns


def _walk(step: csr_array, ends: np.ndarray) -> np.ndarray:
    """For each length and article, the number of paths to `ends`."""
    counts = np.empty((len(LEVELS), len(ends)))
    for level in range(len(LEVELS)):
        ends = counts[level] = step @ ends
    return counts


def _between(step: csr_array, back: csr_array, starts: np.ndarray, ends: csr_array) -> np.ndarray:
    """For each length and start, the number of paths to its own row of `ends`."""
    counts = np.empty((len(LEVELS), len(starts)))
    for first in range(0, len(starts), _ROWS_AT_ONCE):
        part = slice(first, first + _ROWS_AT_ONCE)
        after_one, before_end = step[starts[part]], ends[part] @ back
        meetings = (after_one, ends[part]), (after_one, before_end), (after_one @ step, before_end)
        counts[:, part] = [left.multiply(right).sum(1) for left, right in meetings]
    return counts
