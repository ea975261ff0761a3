"""The annotator that needs only the pack."""

import numpy as np

from topicwalk.annotate.linking import Found, Linker, Links
from topicwalk.annotate.memory import new_memory
from topicwalk.annotate.scan import Search, scan
from topicwalk.batch import Mentions
from topicwalk.pack import Pack
from topicwalk.rows import Rows
from topicwalk.strings import Strings
from topicwalk.text.tokens import Tokens, most_tokens

# A smaller vocabulary cannot tell a foreign text from one on a subject that it lacks.
WHOLE_LANGUAGE_WORDS = 30_000


class PackAnnotator:
    """Another annotator gets its words from this one, with `articles` off."""

    def __init__(self, pack: Pack, words: bool, articles: bool = True) -> None:
        self._pack = pack
        own_language = words and pack.words.size >= WHOLE_LANGUAGE_WORDS
        self._search = Search(articles, words, own_language, pack.first_word)
        self._tables = (
            pack.candidates,
            pack.chances,
            pack.article_kinds,
            pack.memberships,
            pack.maintenance,
            pack.words,
        )

    def annotate(self, texts: Strings) -> Mentions:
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
            texts.data, texts.offsets, pack.alphabet, pack.lexicon, linker, links, self._search,
            tokens, found,
        )  # fmt: skip
        end = found.offsets[-1]
        nodes = Rows(found.offsets, found.nodes[:end], found.weights[:end])
        return Mentions(nodes, found.spans[:end])
