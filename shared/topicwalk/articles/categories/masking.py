"""How good the suggestions are for articles whose categories were taken away."""

from dataclasses import dataclass

import numpy as np

from topicwalk.articles.categories.ranker import Ranker
from topicwalk.articles.categories.suggester import Suggester
from topicwalk.articles.categories.upkeep import topical_memberships
from topicwalk.articles.pages import Page
from topicwalk.errors import PackError
from topicwalk.pack import Pack

MASKED_SHARE = 0.2
MAX_SCORED = 5_000
_BANDS = 5


@dataclass(frozen=True)
class Band:
    """First suggestions with scores from `low` to `high`: their mean score, and how many hold."""

    low: float
    high: float
    articles: int
    score: float
    right: float


@dataclass(frozen=True)
class MaskedResult:
    """The share of articles whose first suggestion is right, and with a right one among three."""

    masked: int
    scored: int
    first: float
    in_three: float
    calibration: list[Band]


def mask(pack: Pack, seed: int) -> tuple[Suggester, np.ndarray]:
    """A suggester that never saw the categories of a fifth of the articles, and that fifth."""
    memberships = topical_memberships(pack)
    categorized = np.random.default_rng(seed).permutation(np.flatnonzero(memberships.lengths()))
    masked = categorized[: int(len(categorized) * MASKED_SHARE)]
    if len(masked) == 0:
        raise PackError(f"the pack {pack.name!r} has too few categorized articles to mask a fifth")
    known = memberships.where(~np.isin(memberships.sources(), masked))
    return Suggester(Ranker.learn(pack, known)), masked


def evaluate_masked(pack: Pack, seed: int = 0) -> MaskedResult:
    """Only one of the article's very own categories is right, and not their parents."""
    suggester, masked = mask(pack, seed)
    scored = masked[:MAX_SCORED]
    pages = [Page(title=title) for title in pack.articles.take(scored)]
    scores, hits = np.zeros(len(scored)), np.zeros((len(scored), 3), bool)
    for at, row in enumerate(suggester.pipe(pages, top=3, explain=False)):
        truth = set(pack.categories.take(pack.memberships.row(scored[at])))
        hits[at, : len(row.categories)] = [found.name in truth for found in row.categories]
        scores[at] = row.categories[0].score if row.categories else 0
    bands = np.minimum(scores * _BANDS, _BANDS - 1).astype(int)
    calibration = [
        Band(
            band / _BANDS,
            (band + 1) / _BANDS,
            int(np.sum(bands == band)),
            float(scores[bands == band].mean()),
            float(hits[bands == band, 0].mean()),
        )
        for band in np.unique(bands).tolist()
    ]
    first, in_three = float(hits[:, 0].mean()), float(hits.any(1).mean())
    return MaskedResult(len(masked), len(scored), first, in_three, calibration)
