"""The annotator that needs only the pack."""

import threading
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from topicwalk.annotate import linking
from topicwalk.annotate.compounds import Splitter
from topicwalk.annotate.context import Context
from topicwalk.annotate.links import Linker, Links
from topicwalk.annotate.scan import MOSTLY_UNKNOWN, NOT_PLAINLY_ENGLISH, Output, Search, scan
from topicwalk.batch import Mentions, Occurrences
from topicwalk.csr import Csr
from topicwalk.jit import Function, bound
from topicwalk.language_codes import CODES, IN_ENGLISH, UNTOLD
from topicwalk.languages import profiles, telling
from topicwalk.options import Options
from topicwalk.pack import Pack
from topicwalk.pack.pack import CANDIDATES_PER_CASE, WHOLE_LANGUAGE_WORDS
from topicwalk.strings import Strings
from topicwalk.text.occurrences import Found
from topicwalk.text.tokens import Tokens
from topicwalk.topics.keywords import Keywords

if TYPE_CHECKING:
    from topicwalk.annotate.multilingual import MultilingualReader

# Among so many phrases, a foreign or meaningless text finds some by chance.
ENCYCLOPEDIA_PHRASES = 200_000
_SHORT = 1 << 13


class _Workspace(threading.local):
    """The kernel's tables with their small buffers, which each thread has for itself."""

    def __init__(self, pack: Pack) -> None:
        self.linker, self.context = Linker.of(pack), Context.of(pack)
        self.splitter = Splitter.of(pack.vectors.frequencies)
        self.for_short = _room_for(_SHORT)


def _room_for(text_bytes: int) -> tuple[Tokens, Links]:
    tokens = Tokens.room(text_bytes)
    return tokens, Links.room_for(len(tokens.hashes))


class PackAnnotator:
    """Another annotator gets its words and keywords from this one, with `articles` off."""

    def __init__(
        self, pack: Pack, keywords: Keywords, options: Options, articles: bool = True
    ) -> None:
        self._pack, self._keywords = pack, keywords
        self._language = CODES.index(options.language)
        self._search = Search(articles, words := options.method == "weighted")
        self._refuses_unknown = words and pack.words.size >= WHOLE_LANGUAGE_WORDS
        self._has_jargon = pack.inherits and pack.manifest.phrases < ENCYCLOPEDIA_PHRASES
        self._english = profiles.open_profiles().english
        self._priors = telling.priors_for(telling.own_language(pack))
        self._workspace = _Workspace(pack)
        self._constants = linking.Constants.of(pack)
        self._kernel: Function | None = None

    def annotate(self, texts: Strings) -> Mentions:
        mentions, out = self._scan(texts)
        return self._in_languages(texts, mentions, out.doubts)

    def with_rivals(self, texts: Strings) -> tuple[Mentions, Occurrences]:
        """Also every candidate of every phrase, linked or not, with its score."""
        mentions, out = self._scan(texts, rival_room=CANDIDATES_PER_CASE * len(texts.data) // 2 + 1)
        return self._in_languages(texts, mentions, out.doubts), _weighted(*out.rivals)

    def _in_languages(self, texts: Strings, mentions: Mentions, doubts: np.ndarray) -> Mentions:
        if self._language <= IN_ENGLISH and not np.count_nonzero(doubts):
            return mentions
        rows, guess = (doubts & NOT_PLAINLY_ENGLISH).nonzero()[0], None
        unknown = doubts >= MOSTLY_UNKNOWN if self._refuses_unknown else np.zeros(len(doubts), bool)
        if self._language == UNTOLD and len(rows):
            guess = profiles.guess(texts, rows, self._pack.alphabet, self._priors)
            if not np.count_nonzero(unknown) and guess.is_all_english():
                return mentions
        if self._language > IN_ENGLISH:
            mentions, translated, _ = self._multilingual.read_as(self._language, texts, mentions)
            unknown &= ~translated
        elif guess is not None:
            mentions, translated, refused = self._multilingual.read(texts, mentions, rows, guess)
            mentions.languages[unknown & (mentions.languages == IN_ENGLISH)] = UNTOLD
            unknown = unknown & ~translated | refused & self._pack.translates
        return self._without(mentions, unknown) if unknown.any() else mentions

    @cached_property
    def _multilingual(self) -> "MultilingualReader":
        from topicwalk.annotate.multilingual import MultilingualReader

        return MultilingualReader(self._pack, self._keywords, self._search.words)

    def _without(self, mentions: Mentions, texts: np.ndarray) -> Mentions:
        """Some texts lose their words and articles.

        To the starter's vocabulary, a text in a thesaurus's terms looks foreign. That is a reason
        to leave out the inherited words, but not what the pack was made to find.
        """
        pack, (articles, words, _) = self._pack, mentions.kinds()
        kept = ~texts.repeat(words.nodes.lengths())
        if self._has_jargon:
            categories = pack.words.take(words.nodes.targets[~kept])
            kept[~kept] = categories.where(categories.targets < len(pack.categories)).lengths() > 0
        else:
            articles = articles.where(~texts.repeat(articles.nodes.lengths()))
        return replace(mentions, articles=articles, words=words.where(kept))

    def _scan(
        self, texts: Strings, keyword_room: int = 0, rival_room: int = 0
    ) -> tuple[Mentions, Output]:
        pack, own, size = self._pack, self._workspace, len(texts)
        room = len(texts.data) + size
        tokens, links = own.for_short if room <= _SHORT else _room_for(int(texts.lengths().max()))
        out = Output(
            Found.room_for(texts, room),
            np.empty(room, np.float32),
            Found.room_for(texts, room),
            np.empty(room, np.float32),
            Found.room_for(texts, keyword_room or room),
            np.empty(size, np.uint8),
            linking.Rivals(Found.room_for(texts, rival_room), np.empty(rival_room, np.float32)),
        )
        arguments = (
            texts.data, texts.offsets, pack.alphabet, pack.lexicon, self._keywords.lexicon,
            self._english, own.linker, links, own.splitter, self._search, own.context,
            self._constants, tokens, out,
        )  # fmt: skip
        self._kernel = self._kernel or bound(scan, *arguments)
        self._kernel(*arguments)
        if not out.keywords.is_whole():  # Keywords may overlap.
            return self._scan(texts, out.keywords.offsets[-1], rival_room)
        mentions = Mentions(
            _weighted(out.articles, out.article_weights),
            _weighted(out.words, out.word_weights),
            Occurrences(*out.keywords.filled()),
            np.frombuffer(bytearray([IN_ENGLISH]) * size, np.uint8),
        )
        return mentions, out


def _weighted(found: Found, weights: np.ndarray) -> Occurrences:
    offsets, nodes, spans = found
    end = offsets.item(-1)
    return Occurrences(Csr(offsets, nodes[:end], weights[:end]), spans[:end])
