"""The annotator that needs only the pack."""

from dataclasses import replace

import numpy as np

from topicwalk.annotate.compounds import Splitter
from topicwalk.annotate.linking import Linker, Links
from topicwalk.annotate.memory import new_memory
from topicwalk.annotate.scan import Output, Search, scan
from topicwalk.annotate.spans import merged
from topicwalk.batch import Mentions, Occurrences
from topicwalk.csr import Csr, offsets_of
from topicwalk.pack import Pack
from topicwalk.strings import Strings
from topicwalk.text.lexicon import Lexicon
from topicwalk.text.occurrences import Found
from topicwalk.text.tokens import Tokens

# A smaller vocabulary cannot tell a foreign text from one on a subject that it lacks.
WHOLE_LANGUAGE_WORDS = 30_000
# Among so many phrases, a foreign or meaningless text finds some by chance.
ENCYCLOPEDIA_PHRASES = 200_000


class PackAnnotator:
    """Another annotator gets its words and keywords from this one, with `articles` off."""

    def __init__(self, pack: Pack, keywords: Lexicon, words: bool, articles: bool = True) -> None:
        self._pack, self._keywords = pack, keywords
        own_language = words and pack.words.size >= WHOLE_LANGUAGE_WORDS
        self._search = Search(articles, words, own_language)
        inherits = len(pack.graph.inherited) > 0
        self._has_jargon = (
            own_language and inherits and pack.manifest.phrases < ENCYCLOPEDIA_PHRASES
        )
        self._tables = (
            pack.candidates,
            pack.chances,
            pack.article_kinds,
            pack.memberships,
            pack.maintenance,
            pack.words,
        )

    def annotate(self, texts: Strings) -> Mentions:
        mentions = self._scan(texts, self._search)
        if not self._has_jargon:
            return mentions
        counts = mentions.articles.nodes.lengths() + mentions.words.nodes.lengths()
        if not len(blank := np.flatnonzero(counts == 0)):
            return mentions
        articles, words = self._jargon(texts, blank)
        return replace(
            mentions,
            articles=merged(mentions.articles, articles),
            words=merged(mentions.words, words),
        )

    def _jargon(self, texts: Strings, rows: np.ndarray) -> list[Occurrences]:
        """The pack's own articles and words in some texts.

        To the starter's vocabulary, a text in a thesaurus's terms looks foreign. That is a reason
        to leave out the inherited words, but not what the pack was made to find.
        """
        pack = self._pack
        found = self._scan(texts.take(rows), self._search._replace(own_language=False))
        categories = pack.words.take(found.words.nodes.targets)
        own = categories.where(categories.targets < len(pack.categories)).lengths() > 0
        spread = []
        for nodes, spans in (found.articles, found.words.where(own)):
            lengths = np.zeros(len(texts), np.int64)
            lengths[rows] = nodes.lengths()
            spread.append(Occurrences(nodes._replace(offsets=offsets_of(lengths)), spans))
        return spread

    def _scan(self, texts: Strings, search: Search, keyword_room: int = 0) -> Mentions:
        pack, tokens = self._pack, Tokens.room_for(texts)
        room = len(texts.data) + len(texts)
        out = Output(
            Found.room_for(texts, room),
            np.empty(room, np.float32),
            Found.room_for(texts, room),
            Found.room_for(texts, keyword_room or room),
        )
        linker, links = Linker(*self._tables, new_memory()), Links.room_for(len(tokens.hashes))
        scan(
            texts.data, texts.offsets, pack.alphabet, pack.lexicon, self._keywords, linker, links,
            Splitter.of(pack.vectors.frequencies), search, tokens, out,
        )  # fmt: skip
        if not out.keywords.is_whole():  # Keywords may overlap.
            return self._scan(texts, search, out.keywords.offsets[-1])
        (offsets, articles, _), spans = out.articles.filled()
        return Mentions(
            Occurrences(Csr(offsets, articles, out.article_weights[: len(articles)]), spans),
            Occurrences(*out.words.filled()),
            Occurrences(*out.keywords.filled()),
        )
