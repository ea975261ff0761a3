"""An open pack."""

from pathlib import Path

import numpy as np

from topicwalk.errors import PackError
from topicwalk.pack.arrays import Arrays
from topicwalk.pack.graph import Graph
from topicwalk.pack.manifest import read_manifest
from topicwalk.pack.names import Names
from topicwalk.pack.vectors import SENSE_DIMENSIONS, WordVectors
from topicwalk.strings import Strings
from topicwalk.text.alphabet import Alphabet
from topicwalk.text.index import KeyIndex
from topicwalk.text.lexicon import Lexicon, find_all

# The flags of a phrase, above the lexicon's own.
WORD = 4  # In the vocabulary, so its id is a word's id too.
TELLING = 8  # A word with categories or a vector.
ORDINARY = 16  # Usually written in lower case.
CLOSED = 32  # Takes the sign that follows it, as "U.S." does.
PLACED = 64  # A name and where it lies, as "Columbus, Ohio", which are two mentions.
LINKABLE = 256  # Shifted left by a case: it can be a link when written so.

# What an article is about, where its categories tell.
WORK = 1  # A film, song or band, whose name may be any everyday phrase.
PERSON = 2
CANDIDATES_PER_CASE = 8

# A smaller vocabulary cannot tell a foreign text from one on a subject that it lacks.
WHOLE_LANGUAGE_WORDS = 30_000


class Pack:
    """Opening reads only the manifest and an index, whatever the pack's size."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = path.name
        self.manifest = read_manifest(path)
        file = path / self.manifest.data_file
        if not file.is_file() or file.stat().st_size != self.manifest.size:
            raise PackError(f"{file} is missing or cut short: build or copy the pack again")
        self.arrays = arrays = Arrays(file)
        self.alphabet = Alphabet(*(arrays[f"alphabet.{field}"] for field in Alphabet._fields))

        self.categories = self._names("categories")
        self.graph = Graph(
            self.categories,
            self._names("inherited"),
            arrays.csr("parents"),
            arrays.csr("children"),
            arrays["maintenance"],
            self.manifest.content_id,
        )
        self.parents = self.graph.parents.head(len(self.categories))
        self.children = self.graph.children.head(len(self.categories))
        self.maintenance = self.graph.maintenance[: len(self.categories)]
        self.root = int(arrays["root"][0])
        self.hidden = self._names("hidden")
        self.aliases = self._names("aliases")
        self.alias_targets = arrays["alias_targets"]
        self.twins = arrays["twins"]  # The own namesake of each inherited category, or -1.

        self.articles = self._names("articles")
        self.memberships = arrays.csr("memberships")
        self.article_kinds = arrays["article_kinds"]
        self.redirects = self._names("redirects")
        self.redirect_targets = arrays["redirect_targets"]
        self.links = arrays.csr("links")
        self.page_ids = arrays["page_ids"]
        # These four are empty in a pack that does not know them.
        self.senses = arrays.get("senses", np.int8, SENSE_DIMENSIONS)
        self.subject_words = arrays.get("subject_words", np.int32)  # For each article, or -1.
        self.inlinks = arrays.get("inlinks", np.int32)
        self.wikidata = arrays.get("wikidata", np.int32)  # The number of each item, or 0.

        table = KeyIndex(arrays["lexicon.table.slots"], arrays["lexicon.table.keys"])
        self.lexicon = Lexicon(table, arrays["lexicon.flags"])
        self.words = arrays.csr("words")
        self.vectors = WordVectors.load(arrays)
        # The articles that a phrase may mean, and for each case the chance of a link to each.
        self.candidates = arrays.csr("candidates")
        self.chances = arrays["chances"]
        # The share of all articles, and of all words, that each category holds directly.
        self.article_mass = arrays["article_mass"]
        self.word_mass = arrays["word_mass"]

        self.is_english = self.manifest.language in ("en", "simple")
        self.inherits = len(self.graph.inherited) > 0
        # Whether it has English words at all, and enough to read other languages through them.
        self.has_english = self.is_english or self.inherits
        self.translates = self.has_english and self.words.size >= WHOLE_LANGUAGE_WORDS

    def words_of(self, keys: np.ndarray) -> np.ndarray:
        """The id of the word that has each key, or -1."""
        ids = find_all(self.lexicon, keys)
        ids[ids >= 0] = np.where(self.lexicon.flags[ids[ids >= 0]] & WORD, ids[ids >= 0], -1)
        return ids

    def are_english(self, words: np.ndarray) -> np.ndarray:
        """False for -1, and in a pack of another language for the words that are only its own."""
        known = words >= 0
        if not self.is_english and self.inherits:
            rows = self.words.take(words[known])
            theirs = rows.where(rows.targets >= len(self.categories))
            known[known] = (theirs.lengths() > 0) | (rows.lengths() == 0)
        return known

    def find_article(self, title: str) -> int:
        """The article of that title or redirect, or -1. An exact spelling goes first."""
        article, redirect = self.articles.find(title), self.redirects.find(title)
        if redirect >= 0 and (article < 0 or self.redirects[redirect] == title):
            return int(self.redirect_targets[redirect])
        return article

    def find_articles(self, titles: Strings) -> np.ndarray:
        """The article of each exact title or redirect, or -1."""
        ids = self.articles.find_all(titles)
        missing = np.flatnonzero(ids < 0)
        redirects = self.redirects.find_all(titles.take(missing))
        ids[missing[redirects >= 0]] = self.redirect_targets[redirects[redirects >= 0]]
        return ids

    def _names(self, name: str) -> Names:
        return Names.load(self.arrays, name, self.alphabet)
