"""The linked phrases of a batch, as rows have them."""

import functools
import re
from urllib.parse import quote

import numpy as np

from topicwalk.batch import Categorized
from topicwalk.pack import Pack
from topicwalk.results import Entity
from topicwalk.vectorize.explain import quotes, split

_SCORE_DECIMALS = 4
_REMEMBERED = 100_000
_WIKI = re.compile(r"([a-z_]+?)(wiki|wikt?ionary|wiki(?:books|news|quote|source|versity|voyage)) ")
_NO_WIKIPEDIAS = ("commons", "meta", "species")


class Entities:
    def __init__(self, pack: Pack) -> None:
        self._pack, self._site = pack, _site(pack)
        self._own = functools.lru_cache(_REMEMBERED)(self._describe)

    def of(self, batch: Categorized, texts: np.ndarray) -> list[list[Entity]]:
        nodes, spans = batch.mentions.articles
        names = batch.mentions.names
        facts = np.empty((len(batch.articles), 3), object)
        if len(facts):
            facts[:] = [
                self._own(article) if article >= 0 else self._outside(names[~article])
                for article in batch.articles.tolist()
            ]
        titles, urls, items = facts[nodes.targets].T.tolist()
        scores = nodes.weights.astype(np.float64).round(_SCORE_DECIMALS).tolist()
        said = quotes(texts[nodes.sources()], spans)
        return split(
            map(Entity, *spans.T.tolist(), said, titles, urls, scores, items), nodes.offsets
        )

    def _describe(self, article: int) -> tuple[str, str | None, str | None]:
        """Its title, its address and its item. A thesaurus's article has its concept's address."""
        pack, title = self._pack, self._pack.articles[article]
        item = pack.wikidata[article] if len(pack.wikidata) else 0
        if "concepts.ids.data" in pack.arrays and (concept := pack.categories.find(title)) >= 0:
            iri = pack.arrays.strings("concepts.ids")[concept]
            return title, iri if iri.startswith(("http://", "https://")) else None, None
        return *self._outside(title)[:2], f"Q{item}" if item else None

    def _outside(self, title: str) -> tuple[str, str | None, None]:
        return (
            title,
            self._site and self._site + quote(title.replace(" ", "_"), ";@$!*(),/~:"),
            None,
        )


def _site(pack: Pack) -> str | None:
    """A pack whose source names no other wiki is taken for its language's Wikipedia."""
    named = _WIKI.match(pack.manifest.source)
    host, project = named.groups() if named else (pack.manifest.language, "wiki")
    if "concepts.ids.data" in pack.arrays or not re.fullmatch(r"[a-z_-]+", host):
        return None
    if project == "wiki":
        project = "wikimedia" if host in _NO_WIKIPEDIAS else "wikipedia"
    return f"https://{host.replace('_', '-')}.{project}.org/wiki/"
