"""Suggesting categories for articles and drafts, and doubting the ones that they have."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

import numpy as np

from topicwalk.articles.answers import Doubt, Suggested, Suggestion
from topicwalk.articles.categories.candidates import CANDIDATES, Candidates, pairs
from topicwalk.articles.categories.index import MAX_NEIGHBOURS, OUT
from topicwalk.articles.categories.ranker import Ranker
from topicwalk.articles.categories.similarity import BATCH, Queries
from topicwalk.articles.lookup import find_titles, unknown_title
from topicwalk.articles.pages import Page, PageLike, check_top, in_batches
from topicwalk.csr import Csr, offsets_of
from topicwalk.pack import Pack, open_pack
from topicwalk.strings import Strings

LIKELY = 0.5
DOUBT_BELOW = 0.02
USUAL_AT_LEAST = 0.2
_COMPARED_MEMBERS, _FEWEST_COMPARED = 12, 3
_ANCESTOR_LEVELS, _MAX_ANCESTORS = 3, 1_000
_NAMED_NEIGHBOURS = 3


class Suggester:
    """It learns from the pack when first made, and caches that. Threads may share one."""

    def __init__(self, pack: str | Pack | Ranker) -> None:
        if not isinstance(pack, Ranker):
            pack = Ranker.cached(open_pack(pack) if isinstance(pack, str) else pack)
        self._ranker, self.pack, self._index = pack, pack.pack, pack.index
        self._ancestors = lru_cache(maxsize=1 << 14)(self._find_ancestors)
        self._member_scores = lru_cache(maxsize=1 << 17)(self._score_members)

    def suggest(
        self,
        title: str = "",
        *,
        wikitext: str | None = None,
        top: int = 3,
        explain: bool = True,
        check: bool = False,
    ) -> Suggested:
        """For an article of the pack or, given `wikitext`, for a draft."""
        page = Page(title=title, wikitext=wikitext)
        return next(self.pipe([page], top=top, explain=explain, check=check))

    def pipe(
        self, pages: Iterable[PageLike], *, top: int = 3, explain: bool = True, check: bool = False
    ) -> Iterator[Suggested]:
        """A row for each title or page, in order. `top` 0 gives all candidates."""
        check_top(top)
        batches = in_batches(pages, BATCH)
        return chain.from_iterable(
            self._rows(batch, top or CANDIDATES, explain, check) for batch in batches
        )

    def titles(self, categorized: bool) -> Strings:
        """The articles that have a category, or that have none but for maintenance."""
        has_some = self._index.memberships.lengths() > 0
        return self.pack.articles.take(np.flatnonzero(has_some == categorized))

    def _rows(self, pages: list[Page], top: int, explain: bool, check: bool) -> Iterator[Suggested]:
        queries, present = self._prepare(pages)
        own = [pairs(np.full(len(ids), at), ids) for at, ids in enumerate(present)]
        candidates, chances = self._ranker.score(queries, np.concatenate(own) if check else None)
        bounds = np.searchsorted(candidates.queries, np.arange(len(pages) + 1)).tolist()
        categories, scores = candidates.categories.tolist(), chances.round(4).tolist()
        order = np.lexsort((-chances, candidates.queries)).tolist()
        for at, page in enumerate(pages):
            if problem := self._problem(page, queries.articles[at]):
                yield Suggested(page.id, page.title, "error", [], error=problem)
                continue
            places = order[bounds[at] : bounds[at + 1]]
            has = set(present[at].tolist())
            scored = {categories[place]: scores[place] for place in places}
            backed = {categories[p]: scores[p] for p in places if candidates.backed[p]}
            found = [
                Suggestion(
                    self.pack.categories[category],
                    scored[category],
                    self._neighbours(candidates, at, category) if explain else None,
                    category in has,
                )
                for category in self._most_specific(backed, has, top)
            ]
            row = Suggested(page.id, page.title, "ok" if found else "no_evidence", found)
            if check:
                telling = max(backed.values(), default=0) >= USUAL_AT_LEAST
                row.doubtful = self._doubts(queries.articles[at], has, scored) if telling else []
            yield row

    def _problem(self, page: Page, article: int) -> str | None:
        if page.error or page.wikitext is not None or article >= 0:
            return page.error
        if page.title:
            return f"{unknown_title(page.title)}; for a new one, give its wikitext"
        return "no field 'title' or 'wikitext'"

    def _prepare(self, pages: list[Page]) -> tuple[Queries, list[np.ndarray]]:
        """The queries, and the categories that each page has now."""
        articles = find_titles(self.pack, [page.title for page in pages])
        titles, links, present = [], [], []
        for page, article in zip(pages, articles.tolist(), strict=True):
            titles.append(self.pack.articles[article] if article >= 0 else page.title)
            if page.wikitext is None and article >= 0:
                links.append(self._index.neighbours.row(article))
                present.append(self._index.memberships.row(article))
            else:
                linked, declared = self._read_draft(page.wikitext, article)
                links.append(linked)
                present.append(declared)
        offsets = offsets_of(np.array([len(row) for row in links]))
        return Queries(articles, titles, Csr(offsets, np.concatenate(links))), present

    def _read_draft(self, wikitext: str | None, article: int) -> tuple[np.ndarray, np.ndarray]:
        if not wikitext:
            return np.empty(0, np.int32), np.empty(0, np.int32)
        from topicwalk.sources.wikitext import declared_categories, linked_articles

        linked = np.unique(self.pack.find_articles(Strings.from_list(linked_articles(wikitext))))
        linked = linked[(linked >= 0) & (linked != article)]
        rarest = np.argsort(-self._index.rarity[linked, 0], kind="stable")[:MAX_NEIGHBOURS]
        declared = self.pack.categories.find_all(Strings.from_list(declared_categories(wikitext)))
        declared = np.unique(declared[declared >= 0])
        return linked[rarest] << 2 | OUT, declared[~self.pack.maintenance[declared]]

    def _most_specific(self, scores: dict[int, float], present: set[int], top: int) -> list[int]:
        """The best categories, except those above one that is present, likely or ranked higher."""
        sure = present | {category for category, score in scores.items() if score >= LIKELY}
        covered = set().union(*map(self._above, sure))
        chosen: list[int] = []
        for category in scores:
            if len(chosen) < top and (category in present or category not in covered):
                chosen.append(category)
                covered |= self._above(category)
        return chosen

    def _above(self, category: int) -> set[int]:
        """Two categories on a cycle are each above the other, and neither is more specific."""
        return {up for up in self._ancestors(category) if category not in self._ancestors(up)}

    def _find_ancestors(self, category: int) -> frozenset[int]:
        """A few levels only: further up, Wikipedia's categories drift to other subjects."""
        level, found = np.array([category]), set[int]()
        for _ in range(_ANCESTOR_LEVELS):
            level = np.unique(self.pack.parents.take(level).targets)[:_MAX_ANCESTORS]
            found.update(level.tolist())
        return frozenset(found)

    def _neighbours(self, candidates: Candidates, query: int, category: int) -> list[str]:
        cast, voters, strength = candidates.backing
        mine = cast == (query << 32 | category)
        distinct, places = np.unique(voters[mine], return_inverse=True)
        totals = np.bincount(places, strength[mine])
        strongest = np.argsort(-totals, kind="stable")[:_NAMED_NEIGHBOURS]
        return [self.pack.articles[voter] for voter in distinct[strongest[totals[strongest] > 0]]]

    def _doubts(self, article: int, present: set[int], scores: dict[int, float]) -> list[Doubt]:
        """A low score alone is not enough: links say little about "1954 births" for anybody."""
        doubts = []
        for category in sorted(present, key=scores.__getitem__):
            if scores[category] < DOUBT_BELOW:
                others = [s for a, s in self._member_scores(category).items() if a != article]
                usual = float(np.median(others)) if len(others) >= _FEWEST_COMPARED else 0
                if usual >= USUAL_AT_LEAST:
                    name = self.pack.categories[category]
                    doubts.append(Doubt(name, scores[category], round(usual, 4)))
        return doubts

    def _score_members(self, category: int) -> dict[int, float]:
        members = self._index.members.row(category)
        if len(members) < _FEWEST_COMPARED:
            return {}
        members = members[:: -(-len(members) // _COMPARED_MEMBERS)]
        wanted = pairs(np.arange(len(members)), np.full(len(members), category))
        (queries,) = Queries.batches(members, self.pack.articles, self._index)
        candidates, chances = self._ranker.score(queries, wanted)
        scores = chances[np.searchsorted(candidates.keys, wanted)]
        return dict(zip(members.tolist(), scores.tolist(), strict=True))
