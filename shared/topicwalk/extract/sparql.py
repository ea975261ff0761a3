"""The extractor that asks a SPARQL endpoint for the categories of articles."""

from dataclasses import replace
from itertools import chain, compress

import numpy as np

from topicwalk.batch import Categorized, Mentions
from topicwalk.csr import Csr
from topicwalk.extract.pack import PackExtractor
from topicwalk.extract.sparql_cache import cache_url, shared_cache
from topicwalk.extract.sparql_client import MOST_PAGES, Page, SparqlClient
from topicwalk.outside.calls import concurrently
from topicwalk.outside.dbpedia import decode_title, encode_title, resource_prefix
from topicwalk.outside.names import named, numbered
from topicwalk.outside.settings import SparqlSettings
from topicwalk.pack import Pack
from topicwalk.strings import Strings

MOST_REDIRECTS = 8


class SparqlExtractor:
    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        self._settings = settings = SparqlSettings.from_environment()
        prefix = _prefix(settings, pack)
        self._client = SparqlClient(settings, prefix)
        self._cache = shared_cache(settings, prefix, cache_url(settings))

    def extract(self, mentions: Mentions) -> Categorized:
        batch = PackExtractor(self._pack).extract(mentions)
        titles = named(batch.articles, self._pack.articles, mentions.names)
        categories = self._categories(list(map(encode_title, titles)))
        rows, names = self._visible(categories)
        unknown = {"articles": count} if (count := categories.count([])) else {}
        return replace(batch, categories=rows, names=names, unknown=unknown)

    def _categories(self, names: list[str]) -> list[list[str]]:
        """A redirect has the categories of its target, and not its own."""
        pages: dict[str, Page] = {}
        for _ in range(MOST_REDIRECTS):
            pages |= self._pages([name for name in dict.fromkeys(names) if name not in pages])
            found = [pages[name] for name in names]
            if not any(page.redirect for page in found):
                break
            names = [page.redirect or name for name, page in zip(names, found, strict=True)]
        return [[] if page.redirect else page.categories for page in found]

    def _pages(self, names: list[str]) -> dict[str, Page]:
        pages = self._cache.get(names)
        wanted = [name for name in names if name not in pages]
        groups = [wanted[at : at + MOST_PAGES] for at in range(0, len(wanted), MOST_PAGES)]
        for answer in concurrently(self._fetch, groups, self._settings.connections):
            pages |= answer
        return pages

    def _fetch(self, names: list[str]) -> dict[str, Page]:
        pages = self._client.pages(names)
        self._cache.put(pages)
        return pages

    def _visible(self, categories: list[list[str]]) -> tuple[Csr, list[str]]:
        """A row of ids for each article, without hidden categories and in the pack's own order."""
        titles = {name: decode_title(name).partition(":")[2] for name in set(chain(*categories))}
        hidden = self._pack.hidden.find_all(Strings.from_list(titles.values())) >= 0
        shown = dict(compress(titles.items(), ~hidden))
        lists = [list(filter(None, map(shown.get, names))) for names in categories]
        ids, names = numbered(list(chain(*lists)), self._pack.categories.find_all)
        sources = np.repeat(np.arange(len(lists)), list(map(len, lists)))
        rows = Csr.from_pairs(sources, ids + len(names), len(categories))
        return Csr(rows.offsets, rows.targets - np.int32(len(names))), names


def _prefix(settings: SparqlSettings, pack: Pack) -> str:
    return settings.resources or resource_prefix(pack.manifest.language)


def check(settings: SparqlSettings, pack: Pack) -> str:
    """What `topicwalk doctor` says of a working endpoint."""
    client = SparqlClient(settings, _prefix(settings, pack))
    client.sample()
    count = len(pack.articles)
    titles = pack.articles.take(np.arange(0, count, count // MOST_PAGES + 1))
    pages = client.pages(list(map(encode_title, titles)))
    return f"knows {sum(map(bool, pages.values()))} of {len(pages)} articles tried"
