"""The chance that a phrase, written in a given case, is a link to each article.

All the rules about letter case are applied here, once, so the annotator only reads a column. It
also reads only the few likeliest articles, however many a phrase has been linked to.
"""

from dataclasses import dataclass

import numpy as np

from topicwalk.csr import Csr, offsets_of
from topicwalk.pack.pack import CANDIDATES_PER_CASE, CLOSED, LINKABLE, PLACED, WORK
from topicwalk.pack.steps.phrases import (
    EMPTY,
    ENDS_IN_SIGN,
    EVERYDAY,
    SINGLE,
    TITLE,
    WITH_COMMA,
    Phrases,
)
from topicwalk.text.lexicon import ACRONYM, CAPITALIZED, LOWER_CASE, UNSURE

MIN_CHANCE = 0.03  # A phrase that is a link less often than this is never linked.
_UNCOUNTED_CHANCE = 0.5  # Of a phrase whose pages were not counted.
_UNCOUNTED_EVERYDAY = 0.25  # What is left of that for one ordinary word in lower case.
_BORROWED = 0.5  # How much links in one case say about another.
_AS_WORK = 0.4  # A film's name that is a word is less often meant at the start of a sentence.
_PHRASES_AT_ONCE = 1_000_000


@dataclass
class Candidates:
    """`chances` has a column for each case, holding 255 times the square root of the chance."""

    articles: Csr
    chances: np.ndarray
    flags: np.ndarray


def choose_candidates(phrases: Phrases, article_kinds: np.ndarray) -> Candidates:
    count = len(phrases.traits)
    pairs = phrases.phrases.astype(np.int64) << 32 | phrases.articles
    order = np.argsort(pairs)
    bounds = offsets_of(np.bincount(phrases.phrases, minlength=count))
    flags = np.where(phrases.traits & ENDS_IN_SIGN, CLOSED, 0).astype(np.uint16)
    lengths = np.zeros(count, np.int32)
    articles, chances = [np.empty(0, np.int32)], [np.empty((0, UNSURE + 1), np.uint8)]
    for first in range(0, count, _PHRASES_AT_ONCE):
        rows = order[bounds[first] : bounds[min(first + _PHRASES_AT_ONCE, count)]]
        if not len(rows):
            continue
        part = _Pairs(phrases, pairs[rows], rows, article_kinds)
        chance = part.chances()
        linkable = part.by_phrase(chance) >= MIN_CHANCE
        keep = (linkable & (chance > 0) & part.likeliest(chance)).any(axis=0)
        articles.append(part.articles[keep])
        plain = part.by_phrase((article_kinds[part.articles] != 0) * keep) == 0
        flags[part.phrases[plain & (part.traits & WITH_COMMA != 0)]] |= PLACED
        chances.append(np.ceil(255 * np.sqrt(chance[:, keep].T)).astype(np.uint8))
        lengths[part.phrases[part.starts]] = np.add.reduceat(keep.astype(np.int32), part.starts)
        for case in range(UNSURE + 1):
            flags[part.phrases[linkable[case]]] |= LINKABLE << case
    table = Csr(offsets_of(lengths), np.concatenate(articles))
    return Candidates(table, np.concatenate(chances), flags)


class _Pairs:
    """The distinct (phrase, article) pairs of a range of phrases, sorted."""

    def __init__(
        self, source: Phrases, pairs: np.ndarray, rows: np.ndarray, article_kinds: np.ndarray
    ) -> None:
        new = np.diff(pairs, prepend=-1) != 0
        self.phrases = (pairs[new] >> 32).astype(np.int32)
        self.articles = pairs[new].astype(np.int32)
        self.starts = np.flatnonzero(np.diff(self.phrases, prepend=-1))
        self.sizes = np.diff(self.starts, append=len(self.phrases))
        size = len(self.phrases)
        cells = source.ways[rows].astype(np.int64) * size + np.cumsum(new) - 1
        ways = np.bincount(cells, source.links[rows], 2 * TITLE * size).reshape(-1, size)
        self.anchors, self.titles = ways[:UNSURE], np.minimum(ways[TITLE:], 1)
        self.traits = source.traits[self.phrases]
        self.pages = source.pages[:, self.phrases]
        self.work = article_kinds[self.articles] == WORK

    def by_phrase(self, values: np.ndarray) -> np.ndarray:
        """For each pair, the total over all pairs of its phrase."""
        return np.repeat(np.add.reduceat(values, self.starts, axis=-1), self.sizes, axis=-1)

    def likeliest(self, chance: np.ndarray) -> np.ndarray:
        keep = np.ones(chance.shape, bool)
        crowded = np.flatnonzero(np.repeat(self.sizes > CANDIDATES_PER_CASE, self.sizes))
        phrases = self.phrases[crowded]
        ranks = np.arange(len(crowded)) - np.searchsorted(phrases, phrases)
        for case, row in enumerate(chance):
            keep[case, crowded[np.lexsort((-row[crowded], phrases))]] = ranks < CANDIDATES_PER_CASE
        return keep

    def chances(self) -> np.ndarray:
        """Cases by pairs."""
        single, everyday, empty = (self.traits & trait != 0 for trait in (SINGLE, EVERYDAY, EMPTY))
        links = self._links()
        totals = self.by_phrase(links)
        counted = self.pages.max(axis=0) > 0
        any_case = np.where(counted, self.pages.max(axis=0), totals.max(axis=0) / _UNCOUNTED_CHANCE)
        # The 1 keeps a phrase that was seen once, as a link, from being certain.
        pages = np.maximum(np.where(self.pages > 0, self.pages, any_case), totals) + 1
        lower, capital, acronym = links / pages
        lower[single & everyday & ~counted] *= _UNCOUNTED_EVERYDAY

        # In lower case, "inception" is no film and "take that" no band, but "paris" is Paris.
        unmistakable = ~everyday | ~(single | self.work | empty)
        as_name = links[CAPITALIZED:].sum(axis=0) / np.maximum(pages.max(axis=0), any_case)
        written_lower = np.where(totals[LOWER_CASE] > 0, lower, _BORROWED * as_name * unmistakable)
        lower_if_needed = lower * (self.by_phrase(self.anchors[CAPITALIZED]) == 0)
        written_capital = np.maximum(lower_if_needed, capital + _BORROWED * acronym * ~everyday)
        shouted = _BORROWED * written_capital * ~(single & empty)
        written_acronym = np.where(totals[ACRONYM] > 0, acronym, shouted)
        # "Apple" at the start of a sentence is a name as often as the word is written so at all.
        as_written = self.pages[CAPITALIZED] / np.maximum(self.pages[:ACRONYM].sum(axis=0), 1)
        as_written *= self.pages[LOWER_CASE] > 0
        trust = np.maximum(unmistakable, as_written * single * np.where(self.work, _AS_WORK, 1))
        written_unsure = np.maximum(written_capital * trust, written_lower)
        chance = np.stack([written_lower, written_capital, written_acronym, written_unsure])
        chance[[LOWER_CASE, UNSURE]] *= ~empty
        chance[CAPITALIZED] *= ~(empty & single)
        return np.minimum(chance, 1)

    def _links(self) -> np.ndarray:
        """Anchors by case, and each title as one more link.

        The capital that starts every title says nothing. So "Music" also counts in lower case,
        unless it is a work, or counts of anchors and pages show how the phrase is written.
        """
        links = self.anchors + self.titles[:UNSURE]
        links[CAPITALIZED] += self.titles[UNSURE]
        shown = (self.by_phrase(self.anchors.sum(axis=0)) > 0) & (self.pages.max(axis=0) > 0)
        unshown = self.titles[UNSURE] * (1 + self.anchors[CAPITALIZED]) * ~(shown | self.work)
        links[LOWER_CASE] += unshown
        return links
