"""The annotator that needs only the pack."""

import numpy as np

from topicwalk.annotate.linking import Found, Linker, Links
from topicwalk.annotate.memory import new_memory
from topicwalk.annotate.scan import Search, scan
from topicwalk.annotate.spans import merged, without
from topicwalk.batch import Mentions
from topicwalk.csr import Csr, offsets_of
from topicwalk.pack import Pack
from topicwalk.strings import Strings
from topicwalk.text.tokens import Tokens, most_tokens

# A smaller vocabulary cannot tell a foreign text from one on a subject that it lacks.
WHOLE_LANGUAGE_WORDS = 30_000
# Among so many phrases, a foreign or meaningless text finds some by chance.
ENCYCLOPEDIA_PHRASES = 200_000


class PackAnnotator:
    """Another annotator gets its words from this one, with `articles` off."""

    def __init__(self, pack: Pack, words: bool, articles: bool = True) -> None:
        self._pack = pack
        own_language = words and pack.words.size >= WHOLE_LANGUAGE_WORDS
        self._search = Search(articles, words, own_language, pack.first_word)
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
        if self._has_jargon and len(blank := np.flatnonzero(mentions.nodes.lengths() == 0)):
            return merged(mentions, self._jargon(texts, blank))
        return mentions

    def _jargon(self, texts: Strings, rows: np.ndarray) -> Mentions:
        """The pack's own articles and words in some texts.

        To the starter's vocabulary, a text in a thesaurus's terms looks foreign. That is a reason
        to leave out the inherited words, but not what the pack was made to find.
        """
        pack = self._pack
        found = self._scan(texts.take(rows), self._search._replace(own_language=False))
        words = found.nodes.targets - pack.first_word
        inherited = words >= 0
        categories = pack.words.take(words[inherited])
        own = categories.where(categories.targets < len(pack.categories))
        inherited[words >= 0] = own.lengths() == 0
        kept = without(found, inherited)
        lengths = np.zeros(len(texts), np.int64)
        lengths[rows] = kept.nodes.lengths()
        return Mentions(kept.nodes._replace(offsets=offsets_of(lengths)), kept.spans)

    def _scan(self, texts: Strings, search: Search) -> Mentions:
        tokens = Tokens.room_for(texts)
        room = 2 * (most_tokens(len(texts.data)) + len(texts))  # An article and a word a token.
        found = Found(
            np.empty(len(texts) + 1, np.int64),
            np.empty(room, np.int32),
            np.empty(room, np.float32),
            np.empty((room, 2), np.int32),
        )
        linker = Linker(*self._tables, new_memory())
        links = Links.room_for(len(tokens.hashes))
        pack = self._pack
        scan(
            texts.data, texts.offsets, pack.alphabet, pack.lexicon, linker, links, search, tokens,
            found,
        )  # fmt: skip
        end = found.offsets[-1]
        nodes = Csr(found.offsets, found.nodes[:end], found.weights[:end])
        return Mentions(nodes, found.spans[:end])
